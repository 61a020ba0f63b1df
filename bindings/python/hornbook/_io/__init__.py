"""Files, packages and the clock: what the binding reads and writes, with no extra installed."""
