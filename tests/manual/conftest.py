import pytest

from tests.cli.conftest import hornbook, save, serve  # noqa: F401
from tests.manual.tutorials import install
from tests.resources.makers import makers  # noqa: F401


@pytest.fixture(scope="session")
def installed(tmp_path_factory):
    """The folder of programs in an environment that has Hornbook's wheel."""
    return install(tmp_path_factory.mktemp("venv"))
