import json

from tests.support.check_vectors import VECTORS_FILE, create_vectors


def test_the_clients_vectors_match_the_rules():
    assert json.loads(VECTORS_FILE.read_bytes()) == create_vectors(), (
        "Run python -m tests.support.check_vectors"
    )
