"""Hornbook for Python hosts."""
