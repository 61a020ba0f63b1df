"""The demo that `hornbook try` exports (docs/browser.md).

`site` and `lessons` write it. `door`, `script` and `outline` run in the visitor's browser.
"""
