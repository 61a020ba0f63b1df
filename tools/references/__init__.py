"""The pages of docs/reference/ that are written from the code. See tools/write_references.py."""
