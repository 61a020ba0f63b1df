"""The `address` operation: whether a host may connect to each of some IP addresses (FETCH-11)."""

from hornbook_kernel.addresses import is_public_ip
from hornbook_kernel.values import Fields, Map


def perform(fields: Fields) -> Map:
    try:
        return {"public": [is_public_ip(address) for address in fields.texts("addresses")]}
    except ValueError:
        raise fields.fault("addresses", "must each be an IPv4 or IPv6 address") from None
