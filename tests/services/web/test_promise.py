"""A document reaches no private address, however it is spelled. The web here is a stub."""

from ipaddress import IPv4Address, IPv6Address

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from hornbook import RunError, run_agent
from tests.graphs import graph, step
from tests.services.web.stub import PUBLIC, URL

PRIVATE = ["0.0.0.0/8", "10.0.0.0/8", "100.64.0.0/10", "127.0.0.0/8", "169.254.0.0/16"]
PRIVATE += ["172.16.0.0/12", "192.168.0.0/16", "::1/128", "fc00::/7", "fe80::/10"]
addresses = st.sampled_from(PRIVATE).flatmap(lambda network: st.ip_addresses(network=network))


def spellings(address):
    if isinstance(address, IPv6Address):
        return [f"[{address}]", f"[{address.exploded.upper()}]"]
    number, parts = int(address), IPv4Address(address).packed
    return [
        *(str(address), f"{address}.", str(number), hex(number), f"[::ffff:{address}]"),
        ".".join(f"0{part:o}" for part in parts),
        f"{parts[0]}.{number & 0xFFFFFF}",
    ]


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=150)
@given(addresses, st.data(), st.booleans())
def test_no_spelling_name_or_redirect_leads_to_a_private_address(web, address, data, redirected):
    web.names["inside.example.org"] = [str(address)]
    target = f"https://{data.draw(st.sampled_from([*spellings(address), 'inside.example.org']))}/"
    if redirected:
        web.redirect(target)
    agent = graph(step("get", "http", url=URL if redirected else target, method="GET"))

    with pytest.raises(RunError):
        run_agent(agent, "Hi")

    assert {request.url.host for request in web.requests} <= {PUBLIC}
