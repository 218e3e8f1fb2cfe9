"""Several agents at once, and processes killed at random: `python -m bench.soak`."""
