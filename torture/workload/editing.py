"""Edit sessions: acquire, renew, upload drafts, save, take over, outlive the TTL, and misuse tickets."""

from dataclasses import dataclass, field

from torture.history import MINUTE_MS, Json
from torture.workload.device import Device
from torture.workload.membership import leave_group
from torture.workload.trash import restore_document

# The third document is idle for long enough that the cleanup job finds its expired locks.
_DOCUMENT_WEIGHTS = (6, 6, 1)
_ACTION_WEIGHTS = frozendict(
    renew=30, upload_draft=25, save=30, save_and_keep=10, release=10, suspend=8, leave_group=2
)
_TICKET_WEIGHTS = frozendict(latest=75, stale=10, forged=5, none=10)


@dataclass
class EditSession:
    lock: Json  # `docId` and `lockId`
    version: int
    tickets: list[str] = field(default_factory=list)
    resume_at_ms: int = 0
    draft_sequence: int = 0

    @property
    def draft(self) -> Json:
        return {"draftId": self.lock["lockId"], "sequence": self.draft_sequence}


class EditWorkload:
    def __init__(self, device: Device) -> None:
        self._device = device
        self._suspended_sessions: list[EditSession] = []

    def edit_document(self) -> None:
        device = self._device
        if self._suspended_sessions and self._suspended_sessions[0].resume_at_ms <= device.get_time_ms():
            self._run_session(self._suspended_sessions.pop(0))
            return
        index = device.draw_weighted(dict(enumerate(_DOCUMENT_WEIGHTS)))
        document_id = device.group.document_ids[index]
        lock: Json = {"docId": document_id, "lockId": device.generate_id()}
        if device.draw_boolean(0.02):
            device.call_operation("releaseLock", **lock)  # a release that arrives before its acquire
        response = device.call_operation("acquireLock", **lock)
        if response["status"] == "held" and device.draw_boolean(0.12):
            response = device.call_operation("acquireLock", **lock, takeOver=response["holder"]["since"])
        if response["status"] == "acquired":
            session = EditSession(lock, response["version"])
            self._store_ticket(session, response)
            self._run_session(session)
        elif response["status"] == "held" and device.draw_boolean(0.08):
            device.call_operation("watchLock", docId=document_id, watch=device.draw_boolean(0.85))
        elif response["status"] == "held" and device.draw_boolean(0.05):
            device.call_operation("listDrafts", docId=document_id)
        elif response["status"] == "forbidden":
            restore_document(device, index)

    def reuse_leaked_lock(self) -> None:
        """Sends a `ticket` and a `lockId` that usually belong to another user."""
        device = self._device
        if leaked_locks := list(device.group.leaked_locks):
            arguments = dict(device.random.choice(leaked_locks))
            version = arguments.pop("version")
            if device.draw_boolean(0.5):
                device.call_operation("renewLock", **arguments)
            else:
                self._save_document(arguments, version, keep_lock=False)

    def _run_session(self, session: EditSession) -> None:
        """After losing the lock it continues with probability 0.5, like a tab that missed the response."""
        device = self._device
        while True:
            match action := device.draw_weighted(_ACTION_WEIGHTS):
                case "suspend":
                    session.resume_at_ms = device.get_time_ms() + device.random.randrange(20, 70) * MINUTE_MS
                    self._suspended_sessions.append(session)
                    return
                case "release":
                    arguments = session.lock if device.draw_boolean(0.8) else {"docId": session.lock["docId"]}
                    device.call_operation("releaseLock", **arguments)
                    if session.draft_sequence and device.draw_boolean(0.7):
                        device.call_operation(
                            "discardDrafts", docId=session.lock["docId"], drafts=[session.draft]
                        )
                    return
                case "upload_draft":
                    self._upload_draft(session)
                    continue
                case "leave_group":
                    leave_group(device)
                    continue
                case "renew":
                    response = device.call_operation(
                        "renewLock", **session.lock, ticket=self._draw_ticket(session)
                    )
                    self._store_ticket(session, response)
                case _:
                    arguments = session.lock | {"ticket": self._draw_ticket(session)}
                    arguments |= {"draft": session.draft} if session.draft_sequence else {}
                    response = self._save_document(arguments, session.version, keep_lock=action != "save")
                    if response["status"] == "saved":
                        session.version = response["version"]
            has_lost_lock = response["status"] not in {"renewed", "saved"}
            if action == "save" or (has_lost_lock and device.draw_boolean(0.5)):
                return

    def _upload_draft(self, session: EditSession) -> None:
        session.draft_sequence += 1
        self._device.call_operation(
            "saveDraft",
            docId=session.lock["docId"],
            **session.draft,
            title="Notes",
            content=self._device.generate_id(),
            baseVersion=session.version,
        )

    def _save_document(self, arguments: Json, version: int, *, keep_lock: bool) -> Json:
        save_id = self._device.generate_id()
        return self._device.call_operation(
            "saveDocument",
            **arguments,
            saveId=save_id,
            baseVersion=version,
            content=save_id,
            keepLock=keep_lock,
        )

    def _store_ticket(self, session: EditSession, response: Json) -> None:
        if ticket := response.get("ticket"):
            session.tickets.append(ticket)
            self._device.group.leaked_locks.append(
                session.lock | {"ticket": ticket, "version": session.version}
            )

    def _draw_ticket(self, session: EditSession) -> str | None:
        device = self._device
        kind = device.draw_weighted(_TICKET_WEIGHTS)
        if kind == "none" or not session.tickets:
            return None
        ticket = device.random.choice(session.tickets) if kind == "stale" else session.tickets[-1]
        if kind == "forged":
            # The last characters are excluded, because some of their bits are base64 padding.
            index = device.random.randrange(len(ticket) - 4)
            return ticket[:index] + ("B" if ticket[index] == "A" else "A") + ticket[index + 1 :]
        return ticket
