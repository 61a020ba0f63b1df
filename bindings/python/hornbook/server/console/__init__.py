"""The teacher's side of a server: `/teacher` and `/console` (docs/teachers/console.md).

Every page is a `Screen`: plain HTML with no script, whose forms post back to its own address.
"""
