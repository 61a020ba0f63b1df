"""What a server of learners' pages decides. No module of the engine imports this package."""
