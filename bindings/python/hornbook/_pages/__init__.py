"""Results as files for people and for other tools. What learners and models wrote stays text."""
