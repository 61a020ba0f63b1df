"""The panel of what the AI did, for whoever holds the token (docs/teachers/try.md).

It is a page of its own that frames the learner's, so a learner's page has none of its code.
"""

from hornbook.server.learner.trace_panel.page import Extras, panel_page, panel_routes
from hornbook.server.learner.trace_panel.trace import TurnTrace

__all__ = ["Extras", "TurnTrace", "panel_page", "panel_routes"]
