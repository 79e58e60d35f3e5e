"""Time, IDs, errors and argument validation. Nothing here performs I/O or names a feature."""
