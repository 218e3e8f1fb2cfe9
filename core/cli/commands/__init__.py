"""One module per built-in command, each with a `COMMAND`."""
