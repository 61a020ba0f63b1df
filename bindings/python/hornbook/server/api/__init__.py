"""The agent API: reading a request to run an agent, and answering it.

See docs/operators/serving.md.
"""
