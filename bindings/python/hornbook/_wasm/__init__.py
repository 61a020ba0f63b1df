"""The kernel in a browser, and the demo that `hornbook try` exports (docs/hosts/browser.md).

`bundle` and `site` write the files. `door` runs in the visitor's browser.
"""
