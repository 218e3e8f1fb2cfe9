"""Edits as pure functions from a file's bytes to its new bytes."""
