"""The demo that `hornbook try` exports (docs/browser.md).

`site` and `lessons` write it. `door` and `script` run in the visitor's browser.
"""
