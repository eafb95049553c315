"""Pure NumPy: arrays in, numbers out. No words and no files."""
