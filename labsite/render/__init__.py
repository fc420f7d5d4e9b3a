"""Turns a Publication into HTML fragments and pictures."""
