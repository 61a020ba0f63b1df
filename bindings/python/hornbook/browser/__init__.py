"""The kernel, unchanged, packed for a web page with Pyodide (docs/browser.md)."""
