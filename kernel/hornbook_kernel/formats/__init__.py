"""The five document formats: their kinds, validation and agents (spec/formats.md)."""
