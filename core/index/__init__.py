"""Which files are indexed, their facts, the SQLite store, and freshness."""
