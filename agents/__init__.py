"""The built-in agent integrations."""
