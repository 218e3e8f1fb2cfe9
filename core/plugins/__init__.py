"""The public API: hook specs and the plain data types that plugins use."""
