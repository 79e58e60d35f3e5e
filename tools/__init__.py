"""Generates the client's types and the API reference from the Python source."""
