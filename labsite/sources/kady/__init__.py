"""The reader for what Kady leaves on disk."""
