"""Instants and IDs for tests."""

import uuid
from datetime import datetime

from dibs.core.clock import to_epoch_ms


def parse_instant(text):
    return to_epoch_ms(datetime.fromisoformat(text))


def parse_seoul_time(text):
    return parse_instant(f"{text}+09:00")


def generate_client_id():
    return str(uuid.uuid4())
