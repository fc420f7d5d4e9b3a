"""Ranks records against a query. The browser does the same, with the scripts in search/."""
