"""Fills in what the user left open, or asks. The result is a complete Study."""
