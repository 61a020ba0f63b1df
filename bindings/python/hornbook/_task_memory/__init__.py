"""The harness loop's files (docs/researchers/loop.md).

Every decision is in `hornbook_kernel.task_memory`.
"""
