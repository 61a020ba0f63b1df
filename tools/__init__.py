"""Tools for working on Hornbook. They are not installed with it."""
