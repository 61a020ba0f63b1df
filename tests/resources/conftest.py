from tests.resources.makers import makers  # noqa: F401
