"""Schedules: pure functions from a schedule, its edits and its checks to periods."""
