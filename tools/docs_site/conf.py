"""Sphinx's settings. The source is the repository itself, so relative links need no changing."""

from hornbook_kernel import __version__

project = "Hornbook"
release = __version__
extensions = ["myst_parser", "tools.docs_site.extension"]

root_doc = "README"
source_suffix = {".md": "markdown"}
include_patterns = ["*.md", "docs/**", "spec/*.md", "conformance/*.md", "examples/**README.md"]
exclude_patterns = [".*", "bindings", "build", "kernel", "tests"]

# Headings get the anchors that GitHub gives them, and quotes and dashes stay as they were typed.
myst_heading_anchors = 6
smartquotes = False
highlight_language = "text"
# A sample that is cut short with "…" is still highlighted as well as it can be.
suppress_warnings = ["misc.highlighting_failure"]

html_theme = "furo"
html_title = "Hornbook"
html_copy_source = False
html_show_copyright = False
html_use_index = False
templates_path = ["templates"]
html_static_path = ["static"]
html_css_files = ["site.css"]
html_sidebars = {
    "**": [
        "sidebar/brand.html",
        "sidebar/search.html",
        "sidebar/scroll-start.html",
        "demo-link.html",
        "sidebar/navigation.html",
        "sidebar/scroll-end.html",
    ]
}
