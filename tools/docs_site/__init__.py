"""The static site that `make docs` builds from the repository's Markdown, with Sphinx."""
