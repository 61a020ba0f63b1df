"""`hornbook try`: the real pages on this computer, with the panel beside them.

See docs/teachers/try.md.
"""
