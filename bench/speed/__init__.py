"""tokendiet and codegraph side by side: `python -m bench.speed`."""
