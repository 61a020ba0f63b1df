"""The scripted model, and the lessons that it has lines for. It needs no network."""
