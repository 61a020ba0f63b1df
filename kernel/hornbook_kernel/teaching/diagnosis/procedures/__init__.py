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

PROCEDURES: Final = (
    *plain_fractions.PROCEDURES,
    *mixed_numbers.PROCEDURES,
    *decimals.PROCEDURES,
    *signs.PROCEDURES,
    *whole_numbers.PROCEDURES,
)
