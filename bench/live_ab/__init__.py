"""Runs a real agent on graded tasks, with and without each of tokendiet's mechanisms. It spends real tokens."""
