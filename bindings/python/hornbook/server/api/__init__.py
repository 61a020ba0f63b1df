"""The agent API: reading a request to run an agent, and answering it (docs/serving.md)."""
