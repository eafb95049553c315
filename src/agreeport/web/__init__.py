"""The local page: a thin layer over the Python interface."""
