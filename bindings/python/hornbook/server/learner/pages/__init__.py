"""All that a learner sees: the pages, their scripts and styles, and replies as safe HTML."""
