"""What a step type is, and what a running step may see and do.

A step reaches the rest of a run, nested walks included, only through this package.
"""
