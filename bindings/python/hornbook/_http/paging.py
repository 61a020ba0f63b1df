"""Which page of a long list a request asks for."""

import re

from starlette.requests import Request


def page_number(request: Request) -> int:
    """From 1. Anything that is not such a number gives the first page."""
    asked = request.query_params.get("page", "")
    return int(asked) if re.fullmatch("[1-9][0-9]{0,6}", asked) else 1
