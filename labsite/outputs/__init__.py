"""Writes a Publication as a site, PDFs and bundles."""
