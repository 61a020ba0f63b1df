import pytest

from hornbook_kernel.components.address import entry_address
from hornbook_kernel.errors import HornbookError

HOSTS = ["tips.example.org", "127.0.0.1"]


@pytest.mark.parametrize(
    ("entry", "address"),
    [
        ("HTTPS://Tips.Example.org:08443/Run?a=B#top", "https://tips.example.org:8443/Run?a=B"),
        ("https:\\\\tips.example.org\\@other.example", "https://tips.example.org/@other.example"),
        ("https://:@tips.example.org:?a", "https://tips.example.org/?a"),
        ("http://2130706433", "http://127.0.0.1/"),
        ("http://0177.0.1./run", "http://127.0.0.1/run"),
    ],
)
def test_the_address_to_call_spells_out_the_host_that_was_checked(entry, address):
    assert entry_address(entry, HOSTS) == address


@pytest.mark.parametrize(
    "host",
    [
        "",
        "[::1]",
        "a b",
        "a%2Fb",
        "a:b",
        "1.2.3.4.5",
        "1.2.3.4.5.6",
        "256.1",
        "1.2.3.256",
        "a.1",
        "09",
        "1..2",
        "\ud800",
        pytest.param("é" * 30_000, id="long"),
    ],
)
def test_a_malformed_host_is_refused_even_when_listed(host):
    with pytest.raises(HornbookError, match=r"runs\.entry") as refusal:
        entry_address(f"https://{host}", [host])
    assert refusal.value.code == "component_refused"
