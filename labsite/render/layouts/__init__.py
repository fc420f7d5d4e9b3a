"""Lays out structured fields once, for the site, the PDF and the Markdown export alike.

Each layout takes the fields that it knows and hands the rest to `generic`, so none is dropped.
"""
