"""The table of faulty procedures. Adding one is adding a row, its wording and its spec row.

Where an answer shows several equally well, the earliest here is named.
"""

from typing import Final

from hornbook_kernel.teaching.diagnosis.procedures import (
    decimals,
    mixed_numbers,
    plain_fractions,
    signs,
    whole_numbers,
)

_BY_TOPIC: Final = {
    "fractions": plain_fractions.PROCEDURES,
    "mixed_numbers": mixed_numbers.PROCEDURES,
    "decimals": decimals.PROCEDURES,
    "signs": signs.PROCEDURES,
    "whole_numbers": whole_numbers.PROCEDURES,
}

PROCEDURES: Final = tuple(row for rows in _BY_TOPIC.values() for row in rows)

TOPICS: Final = {row.id: topic for topic, rows in reversed(_BY_TOPIC.items()) for row in rows}
"""The topic of each procedure's first row, by its id."""
