"""What learners use: chat pages and courses (docs/teachers/classes.md).

`site` says what is served, `routes` where. A request becomes a `visits.Visit`, `identity` says
whose it is, and a module for each group of endpoints answers it. The kernel makes the decisions.
"""
