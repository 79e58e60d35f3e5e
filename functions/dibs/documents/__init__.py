"""A group's text documents: the lock engine, composed with groups."""
