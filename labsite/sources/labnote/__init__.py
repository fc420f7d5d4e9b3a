"""Reads labnote labbooks."""
