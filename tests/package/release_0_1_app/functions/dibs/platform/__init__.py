"""What every feature stands on: the transaction, the callable wrapper, errors and time."""
