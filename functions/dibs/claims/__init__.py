"""The engine for once-per-period claims on any collection. It names no group and no task."""
