"""Groups: a family or a team, with its members and invites."""
