"""The `dibs` command. Never deployed."""
