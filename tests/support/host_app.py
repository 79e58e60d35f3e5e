"""A host app that locks its own nested collection. Ann is an admin and Bob a writer."""

from firebase_functions.https_fn import AuthData, CallableRequest

import dibs
from tests.support.in_process_backend import InProcessBackend
from tests.support.values import generate_client_id

NOTE = "teams/blue/notes/plan"


def get_access(caller, note):
    role = (note.read(f"teams/{note.params['teamId']}") or {}).get("roles", {}).get(caller.uid)
    return {"admin": dibs.Access.TAKE_OVER, "writer": dibs.Access.EDIT}.get(role, dibs.Access.NONE)


def get_display_name(caller, _note):
    return caller.token["name"]


class HostApp:
    def __init__(self, *other_features, **options):
        options = {"access": get_access, "display_name": get_display_name, **options}
        self.locks = dibs.Locks("teams/{teamId}/notes", **options)
        self.backend = InProcessBackend(self.locks, *other_features)
        self.ann, self.bob = self.backend.sign_up("Ann"), self.backend.sign_up("Bob")
        self.backend.write_document("teams/blue", roles={self.ann.uid: "admin", self.bob.uid: "writer"})
        self.backend.write_document(NOTE, text="first")

    def save_fields(self, user, lock, fields, **data):
        """Calls `Locks.save` as the host's own callable would."""
        lock_data = {"docId": NOTE, "lockId": lock["lockId"], "saveId": generate_client_id()}
        auth = AuthData(user.uid, {"name": user.name})
        return self.locks.save(CallableRequest(raw_request=None, data=lock_data | data, auth=auth), fields)

    def read_note(self):
        return self.backend.read_document(NOTE)
