"""Builds the notebooks that tests read, and inspects what labsite makes of them."""
