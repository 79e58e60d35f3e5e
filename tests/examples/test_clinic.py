"""examples/clinic, over HTTP and in a browser."""

import json
from datetime import UTC, datetime, timedelta
from functools import partial
from types import SimpleNamespace
from uuid import uuid4

import pytest
from google.api_core.exceptions import PermissionDenied

from dibs.testing import CallError, race
from examples.clinic.seed import seed_clinic


@pytest.fixture
def clinic(emulators, clock):
    clock.set_time(datetime(2031, 3, 4, 12, tzinfo=UTC))
    clinic_id = uuid4().hex
    return SimpleNamespace(
        **seed_clinic(emulators, clinic_id),
        database=emulators.create_firestore_client("clinic"),
        protocol_path=f"clinics/{clinic_id}/protocols/anaesthesia",
        medication_path=f"clinics/{clinic_id}/medications/meloxicam",
    )


def read_stock(clinic):
    return clinic.database.document(clinic.medication_path).get().get("stock")


def give_dose(clinic, user, tap_id=None):
    return user.call("checkTaskDose", taskId=clinic.medication_path, tapId=tap_id or uuid4().hex)


def test_only_staff_of_this_clinic_have_access_and_only_vets_may_edit(clinic, emulators):
    other_vet = seed_clinic(emulators, uuid4().hex)["vet"]
    for user in (clinic.nurse, other_vet):
        with pytest.raises(CallError, match="PERMISSION_DENIED"):
            user.call("acquireLock", docId=clinic.protocol_path)
    with pytest.raises(CallError, match="PERMISSION_DENIED"):
        give_dose(clinic, other_vet)
    for path in (clinic.protocol_path, clinic.medication_path):
        with pytest.raises(PermissionDenied):
            clinic.vet.create_firestore_client("clinic").document(path).update({"stock": 99})


def test_lock_expires_after_two_minutes(clinic, clock):
    assert clinic.vet.call("acquireLock", docId=clinic.protocol_path)["status"] == "acquired"
    clock.advance_time(timedelta(minutes=1))
    assert clinic.director.call("acquireLock", docId=clinic.protocol_path)["status"] == "held"
    clock.advance_time(timedelta(minutes=1, seconds=1))
    assert clinic.director.call("acquireLock", docId=clinic.protocol_path)["status"] == "acquired"


def test_repeated_save_writes_one_audit_entry(clinic):
    lock = {"docId": clinic.protocol_path, "lockId": uuid4().hex}
    clinic.vet.call("acquireLock", **lock)
    save = partial(clinic.vet.call, "saveProtocol", **lock, saveId=uuid4().hex, body="Weigh twice.")
    assert [save()["status"], save()["status"]] == ["saved", "saved"]
    (entry,) = clinic.database.collection(f"{clinic.protocol_path}/audit").get()
    assert (entry.get("by"), entry.get("body")) == (clinic.vet.uid, "Weigh twice.")


def test_racing_doses_take_one_from_the_stock_and_an_undo_refunds_it_once(clinic):
    tap_ids = [uuid4().hex for _ in range(6)]
    results = race(*(partial(give_dose, clinic, clinic.nurse, tap_id) for tap_id in tap_ids))
    statuses = [result["status"] for result in results]
    assert sorted(statuses) == ["already_done"] * 5 + ["checked"]
    assert read_stock(clinic) == 9

    undo = {"taskId": clinic.medication_path, "tapId": tap_ids[statuses.index("checked")]}
    with pytest.raises(CallError, match="PERMISSION_DENIED"):
        clinic.vet.call("undoCheckDose", **undo)
    for user in (clinic.director, clinic.nurse):
        assert user.call("undoCheckDose", **undo)["status"] == "undone"
    assert read_stock(clinic) == 10


def test_second_dose_given_offline_also_comes_out_of_the_stock(clinic):
    give_dose(clinic, clinic.vet)
    result = clinic.nurse.call(
        "checkTaskDose", taskId=clinic.medication_path, tapId=uuid4().hex, offline=True
    )
    assert [tap["by"] for tap in result["check"]["alsoBy"]] == [clinic.nurse.uid]
    assert read_stock(clinic) == 8


def test_own_tasks_are_untouched_and_dibs_has_no_top_level_collection(clinic, emulators):
    task = clinic.nurse.create_firestore_client("clinic").document("tasks/order-gloves")
    task.create({"owner": clinic.nurse.uid, "expiresAt": datetime(2020, 1, 1, tzinfo=UTC)})
    initial_update_time = task.get().update_time
    give_dose(clinic, clinic.nurse)
    clinic.vet.call("acquireLock", docId=clinic.protocol_path)
    emulators.run_schedule("cleanupExpiredLocks")
    assert [snapshot.update_time for snapshot in clinic.database.collection("tasks").get()] == [
        initial_update_time
    ]
    assert {collection.id for collection in clinic.database.collections()} == {"clinics", "tasks"}
    assert "clinics" not in {collection.id for collection in emulators.firestore.collections()}


def test_page_in_two_browsers(adopter_directory, emulators, clock, run_command):
    # At noon, so that all taps are in one period.
    clock.set_time(datetime.now(UTC).replace(hour=12))
    users = seed_clinic(emulators, "main")
    accounts = {role: {"email": user.email, "password": user.password} for role, user in users.items()}
    run_command("npm", "run", "build", cwd=adopter_directory / "clinic")
    run_command(
        "playwright",
        "test",
        "clinic",
        cwd=adopter_directory / "browser",
        CLINIC_ACCOUNTS=json.dumps(accounts),
    )
