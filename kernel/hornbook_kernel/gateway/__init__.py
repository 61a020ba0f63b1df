"""What a gateway in front of a chat endpoint sends on, delivers and keeps (spec/gateway.md).

Nothing here speaks HTTP or calls a model. The host carries the call, and runs the check.
"""
