"""The rules of a labnote labbook: never invent a metric, never move a goalpost."""
