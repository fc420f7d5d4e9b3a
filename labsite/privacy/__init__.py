"""Decides what may be public. Everything above works from the resulting Publication."""
