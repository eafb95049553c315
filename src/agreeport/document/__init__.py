"""The Document model, and the way to it from a template's markup."""
