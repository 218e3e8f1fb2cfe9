"""The built-in language packs."""
