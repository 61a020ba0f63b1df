"""A module for each resource, named after its id in the catalog. Each has a `CONNECTOR`."""
