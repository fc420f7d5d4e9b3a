"""Some input makes a library crash or crawl. Past a limit it is shown as plain text."""


class LimitError(Exception):
    """Its message finishes the sentence "… is shown as plain text because it …"."""
