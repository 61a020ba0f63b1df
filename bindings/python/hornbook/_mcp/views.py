"""The MCP Apps views.

A view is an empty frame. What goes in it is written here, by the templates that write the
teacher's page, and travels in the result's `_meta`, which a host hands to the view alone.
"""

import base64
import hashlib
from collections.abc import Mapping
from typing import Final

from hornbook._mcp.tool import View
from hornbook._pages.pages import render

CONTENT_KEY: Final = "hornbook/html"


def uri(view: View) -> str:
    return f"ui://viable-harness/{view.name}"


def frame(view: View) -> str:
    """The page. Its policy lets the one script run, and nothing load."""
    script = render("views/frame.js", content_key=CONTENT_KEY)
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return render("views/frame.html", title=view.title, script=script, digest=digest)


def content(view: View, shown: Mapping[str, object]) -> str:
    return render(f"views/{view.name}.html", **shown)
