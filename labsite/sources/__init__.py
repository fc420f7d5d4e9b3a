"""Readers. They report problems as values and carry on."""
