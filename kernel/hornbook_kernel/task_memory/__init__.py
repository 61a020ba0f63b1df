"""The harness loop (spec/loop.md): what tasks did, the lessons kept, and what the next is handed.

Nothing is imported here, so that a query does not pay for the search.
"""
