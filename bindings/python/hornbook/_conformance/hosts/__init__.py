"""Checking an agent API or a gateway from outside, over HTTP (spec/hosts.md)."""
