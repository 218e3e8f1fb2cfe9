"""The five answers as data, and their rendering within a budget."""
