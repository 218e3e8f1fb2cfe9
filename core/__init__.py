"""The plugin host, and everything that knows no particular language or agent."""

__version__ = "0.3.0"
