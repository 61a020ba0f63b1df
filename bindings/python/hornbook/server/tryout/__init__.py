"""`hornbook try`: the real pages on this computer, with the panel beside them (docs/try.md)."""
