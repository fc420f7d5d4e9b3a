"""PDFs, printed by headless Chromium."""
