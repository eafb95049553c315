"""The Jinja environment, and the APA rules for numbers and words that templates call on."""
