"""The JSON operations: the only door for other languages (spec/protocol.md).

A module here turns one operation's JSON input into a call on the kernel, and the outcome
back into JSON. Behaviour never lives here.
"""
