"""Loads the frozen sample of the data that format 1 stored."""

import json
from datetime import datetime
from pathlib import Path

_SAMPLE_PATH = Path(__file__).parents[1] / "backend" / "format_1.json"


def load_format_1_sample(backend):
    """Writes the sample's documents, and returns its IDs by name. Its uids are dad, mum and kid."""

    def decode_timestamp(value):
        return datetime.fromisoformat(value["$timestamp"]) if "$timestamp" in value else value

    sample = json.loads(_SAMPLE_PATH.read_bytes(), object_hook=decode_timestamp)
    backend.write_documents(sample["documents"])
    return sample["ids"]
