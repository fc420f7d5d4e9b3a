"""The Markdown dialect that agents write, parsed to tokens."""
