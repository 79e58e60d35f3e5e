from datetime import UTC, datetime, timedelta

import pytest

from dibs.core.clock import MINUTE_MS, to_datetime
from dibs.locks import cleanup
from tests.support.calls import (
    acquire_lock,
)


def test_the_schedule_clears_expired_locks_and_no_others(http_family, dibs_emulators, read_document):
    expired, live = http_family.create_document(), http_family.create_document()
    before = read_document(f"documents/{expired}")
    for doc_id, minutes in ((expired, 31), (live, 25)):
        acquire_lock(http_family.mum, doc_id)
        renewed_at = datetime.now(UTC) - timedelta(minutes=minutes)
        dibs_emulators.firestore.document(f"documents/{doc_id}").update({"editingAt": renewed_at})
    dibs_emulators.run_schedule("cleanupExpiredLocks")
    assert read_document(f"documents/{expired}").items() >= before.items()
    assert read_document(f"documentSummaries/{expired}")["editingBy"] is None
    assert read_document(f"documents/{live}")["editingBy"] == http_family.mum.uid


@pytest.mark.parametrize("concurrent_action", ["renewed", "retaken", "deleted"])
def test_race_between_cleanup_and_an_editor(backend, family, concurrent_action):
    doc_ids = [family.create_document() for _ in range(7)]
    for doc_id in doc_ids:
        acquire_lock(family.mum, doc_id, lockId="tab")
    backend.now += 31 * MINUTE_MS
    action, holders = {
        "renewed": (
            lambda: family.mum.call("renewLock", docId=doc_ids[3], lockId="tab"),
            {doc_ids[3]: family.mum.uid},
        ),
        "retaken": (lambda: acquire_lock(family.kid, doc_ids[3]), {doc_ids[3]: family.kid.uid}),
        "deleted": (lambda: family.kid.call("deleteDocument", docId=doc_ids[3]), {}),
    }[concurrent_action]
    backend.store.run_before_next_commit(action)
    assert backend.run_job("cleanupExpiredLocks") == 6
    for collection in ("documents", "documentSummaries"):
        found = backend.read_collection(collection)
        assert {
            doc_id: document["editingBy"] for doc_id, document in found.items() if document["editingBy"]
        } == holders
        assert len(found) == 6 + len(holders)


def test_cleanup_pages_past_live_locks_and_reads_no_content(backend, monkeypatch):
    monkeypatch.setattr(cleanup, "_LOCKS_PER_PAGE", 500)

    def create_lock_fields(number):
        age = MINUTE_MS if number % 2 else 31 * MINUTE_MS
        return {
            "editingBy": f"user-{number % 3}",
            "editingAt": to_datetime(backend.now - age),
            "content": "text",
        }

    for start in range(0, 2_400, 400):
        backend.write_documents(
            {f"documents/d{number}": create_lock_fields(number) for number in range(start, start + 400)}
        )
    assert backend.run_job("cleanupExpiredLocks") == 1_200
    assert backend.store.round_trips["query"] == 5
    assert not any("content" in document.fields for document in backend.store.read_snapshots)
    held = {
        doc_id for doc_id, document in backend.read_collection("documents").items() if document["editingBy"]
    }
    assert held == {f"d{number}" for number in range(1, 2_400, 2)}
