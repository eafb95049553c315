"""The Python interface, on which the command line and the page are thin layers."""
