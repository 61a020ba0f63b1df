"""Finding misconceptions and durable skills in data that is handed in (spec/misconceptions.md)."""
