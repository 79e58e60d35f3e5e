"""Once-per-period checks."""
