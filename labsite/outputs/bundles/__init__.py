"""The Markdown, JSON and zip exports."""
