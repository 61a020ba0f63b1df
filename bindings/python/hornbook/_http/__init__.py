"""The base that the agent server and the gateway share: the app, access, streams and the log."""
