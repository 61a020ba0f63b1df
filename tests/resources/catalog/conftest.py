from tests.cli.conftest import hornbook, save, serve  # noqa: F401
from tests.resources.makers import makers  # noqa: F401
