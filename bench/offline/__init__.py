"""Tokens and calls for four kinds of question, with our tools and with really executed searches and reads."""
