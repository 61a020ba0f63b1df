"""The commands under `hornbook loop`, a module for each kind, so that each loads little."""
