"""What every other package builds on: coded ratings, limits, and rules for text and rounding."""
