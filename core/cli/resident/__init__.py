"""A process that stays behind after a question from the shell, so that the next need not start from nothing.

It only saves time. Whenever it is missing, busy or unsure, the command does the work itself and prints the same.
"""
