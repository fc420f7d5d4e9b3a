"""What the pages that span all sessions show."""
