"""Delivers each event from the outbox to its recipients' inboxes, and pushes it to their devices."""
