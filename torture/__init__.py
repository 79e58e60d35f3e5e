"""Runs the real functions under injected faults, and verifies the recorded history. See docs/torture.md."""
