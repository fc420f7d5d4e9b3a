"""Runs the steps in order: read, resolve, select, render, write."""
