"""What a deployer chooses for an export, checked once."""

from dataclasses import dataclass

from hornbook_kernel.errors import HornbookError
from hornbook_kernel.evidence.xapi.iris import has_host


@dataclass(frozen=True, slots=True)
class Options:
    """The options of an export. Making one raises `invalid_option` if they are not usable."""

    home_page: str
    activity_base: str | None = None
    include_text: bool = False

    def __post_init__(self) -> None:
        _check("The home page", self.home_page)
        if self.activity_base is not None:
            _check("The activity base", self.activity_base)
        # The text "false" must not be what sends a child's words out.
        if not isinstance(self.include_text, bool):
            raise _invalid("Whether to include text must be true or false.")

    @property
    def root(self) -> str:
        """Where every activity's IRI starts."""
        return (self.activity_base or self.home_page).rstrip("/")


def _check(name: str, url: object) -> None:
    if not isinstance(url, str) or not has_host(url):
        raise _invalid(
            f"{name} must be a URL with a scheme and a host, such as https://school.example.org, "
            "and with no space or other character that a URL cannot hold."
        )


def _invalid(message: str) -> HornbookError:
    return HornbookError("invalid_option", message, 400)
