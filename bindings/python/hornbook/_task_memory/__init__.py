"""The harness loop's files (docs/loop.md). Every decision is in `hornbook_kernel.task_memory`."""
