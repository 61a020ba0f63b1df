"""The public functions and their results. `hornbook` loads each module on first use."""
