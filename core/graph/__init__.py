"""Resolving names and types into edges."""
