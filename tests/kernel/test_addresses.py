import pytest

from hornbook_kernel.addresses import is_public_ip

PRIVATE = """0.0.0.0 10.255.255.255 100.64.0.0 100.127.255.255 127.0.0.1 169.254.0.1 172.16.0.0
172.31.255.255 192.0.0.8 192.0.2.1 192.168.0.1 198.19.255.255 198.51.100.1 203.0.113.1 224.0.0.0
255.255.255.255 :: ::1 ::10.0.0.1 ::ffff:10.0.0.1 64:ff9b::a00:1 2001::1 2001:db8::1 2002:a00:1::
3fff::1 fd00::1 fe80::1%eth0 fec0::1 ff02::1"""
PUBLIC = """11.0.0.0 100.63.255.255 100.128.0.0 172.15.255.255 172.32.0.0 192.0.78.9 198.20.0.0
223.255.255.255 ::ffff:11.0.0.0 2001:200::1 2606:2800::1"""


@pytest.mark.parametrize("address", PRIVATE.split())
def test_a_reserved_address_is_private(address):
    assert not is_public_ip(address)


@pytest.mark.parametrize("address", PUBLIC.split())
def test_an_address_beside_a_reserved_range_is_public(address):
    assert is_public_ip(address)
