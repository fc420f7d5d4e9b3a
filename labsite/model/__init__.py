"""Frozen records and the pure rules over them. Nothing here touches a file."""
