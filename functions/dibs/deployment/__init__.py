"""Turns features into Cloud Functions. No other package defines one."""
