"""Writes labnote labbooks, in files that the original tool still reads."""
