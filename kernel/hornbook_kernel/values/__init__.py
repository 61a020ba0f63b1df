"""JSON values as the formats mean them (spec/values.md).

The formats were born in JavaScript. Doubles, absent versus null, truthiness, UTF-16
lengths, key order, number printing and rounding live here and nowhere else.

Values are plain Python data and are never changed once built. Data from outside becomes
a value through `parse_json` or `adopt`, and leaves through `export`.
"""

from hornbook_kernel.values.coercion import (
    loosely_equal,
    strictly_equal,
    to_list,
    to_number,
    to_string,
    to_text,
    truthy,
)
from hornbook_kernel.values.fields import Fields
from hornbook_kernel.values.json import adopt, export, json_text, parse_json
from hornbook_kernel.values.kinds import (
    MISSING,
    Map,
    Missing,
    Sealed,
    Value,
    as_list,
    as_map,
    as_maps,
    as_text,
    as_whole,
    in_key_order,
    is_nullish,
    is_number,
    is_whole,
    kind_of,
    seal,
)
from hornbook_kernel.values.numbers import number_text, round_half_up
from hornbook_kernel.values.size import size_of
from hornbook_kernel.values.text import (
    WHITESPACE,
    cut,
    from_units,
    length,
    spaced,
    to_units,
    trim,
    utf8_length,
    well_formed,
)
from hornbook_kernel.values.time import iso_time, parse_time

__all__ = [
    "MISSING",
    "WHITESPACE",
    "Fields",
    "Map",
    "Missing",
    "Sealed",
    "Value",
    "adopt",
    "as_list",
    "as_map",
    "as_maps",
    "as_text",
    "as_whole",
    "cut",
    "export",
    "from_units",
    "in_key_order",
    "is_nullish",
    "is_number",
    "is_whole",
    "iso_time",
    "json_text",
    "kind_of",
    "length",
    "loosely_equal",
    "number_text",
    "parse_json",
    "parse_time",
    "round_half_up",
    "seal",
    "size_of",
    "spaced",
    "strictly_equal",
    "to_list",
    "to_number",
    "to_string",
    "to_text",
    "to_units",
    "trim",
    "truthy",
    "utf8_length",
    "well_formed",
]
