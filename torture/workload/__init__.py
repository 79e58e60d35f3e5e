"""The calls that simulated users make. The workload asserts nothing: the checker verifies its history."""
