"""Arguments in, messages out. Only this package prints."""
