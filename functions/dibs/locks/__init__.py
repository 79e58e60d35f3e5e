"""The edit-lock engine, for any collection."""
