"""A real `Store` that counts its RPCs and runs a test's code before or after a commit."""

from collections import Counter

from google.api_core import exceptions

from dibs.firestore.store import Store


class InstrumentedStore(Store):
    def __init__(self, project, **options):
        super().__init__(project, **options)
        self.round_trips = Counter()
        self.read_snapshots = []
        self.committed_writes = []
        self.empty_query_count = 0
        self._before_commit = []
        self._after_commit = []

    def run_before_next_commit(self, action):
        self._before_commit.append(action)

    def clear_commit_actions(self):
        self._before_commit.clear()

    def drop_next_commit_response(self, before_retry=lambda: None):
        def drop_response():
            before_retry()
            raise exceptions.ServiceUnavailable("the response was dropped")

        self._after_commit.append(drop_response)

    def read_documents(self, *args, **kwargs):
        return self._record_read("read", super().read_documents(*args, **kwargs))

    def run_query(self, *args, **kwargs):
        return self._record_read("query", super().run_query(*args, **kwargs))

    def commit_writes(self, writes):
        if self._before_commit:
            self._before_commit.pop(0)()
        self.round_trips["commit"] += 1
        update_times = super().commit_writes(writes)
        self.committed_writes += writes
        if self._after_commit:
            self._after_commit.pop(0)()
        return update_times

    def reset_counters(self):
        self.round_trips.clear()
        self.read_snapshots.clear()
        self.committed_writes.clear()
        self.empty_query_count = 0

    def _record_read(self, kind, snapshots):
        self.round_trips[kind] += 1
        self.read_snapshots += snapshots
        self.empty_query_count += not snapshots
        return snapshots
