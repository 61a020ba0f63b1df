"""`hornbook mcp`: Hornbook's tools for an assistant, on standard input and output."""

import os
import signal
import sys
from contextlib import redirect_stdout, suppress

from hornbook._cli.extras import require_extra
from hornbook._cli.printing import complain


def mcp() -> None:
    """Serve Hornbook's tools to an assistant, over MCP on stdio.

    The assistant starts this command. Tools that call models use OPENAI_BASE_URL and
    OPENAI_API_KEY.
    """
    require_extra("mcp")
    # The protocol keeps the real standard output. Whatever else is printed goes to standard error.
    protocol = os.dup(sys.stdout.fileno())
    os.dup2(sys.stderr.fileno(), sys.stdout.fileno())
    # A thread that is waiting for a line cannot be interrupted, and there is nothing to save.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # A broken pipe is a client that has left.
    with suppress(BrokenPipeError), os.fdopen(protocol, "wb") as sink, redirect_stdout(sys.stderr):
        import asyncio

        from hornbook._mcp.lines import serve_lines
        from hornbook._mcp.media import delete_old_media
        from hornbook._mcp.server import create_server

        delete_old_media()
        complain("Hornbook is serving MCP on standard input and output.")
        asyncio.run(serve_lines(create_server(), sys.stdin.buffer, sink))
