"""What every feature runs on: registration, request context, access, idempotency, quotas and events."""
