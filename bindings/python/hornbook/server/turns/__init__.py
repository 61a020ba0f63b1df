"""Playing a turn on a server and keeping it, the same way for the API and for the pages."""
