"""Talking to a chat model: what is sent, and what an answer means (spec/chat.md).

Nothing here speaks HTTP. A host's own client and the browser hand over what a model sent,
and get the same reading of it.
"""
