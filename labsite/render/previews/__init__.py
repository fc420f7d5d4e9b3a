"""What a text file's page shows of it."""
