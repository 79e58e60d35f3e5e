"""`dibs.Claims` on a host app's own collection."""

from datetime import UTC, datetime, timedelta

import pytest
from google.cloud.firestore_v1 import Increment

import dibs
from dibs.core.clock import DAY_MS, HOUR_MS
from dibs.firestore.paths import Namespace
from tests.support.calls import assert_rejected, check_task, undo_check
from tests.support.in_process_backend import InProcessBackend
from tests.support.schedules import JANUARY
from tests.support.values import parse_seoul_time

CLINIC = "clinics/north"
MEDICATION = f"{CLINIC}/medications/insulin"


def read_clinic(document):
    return document.read(f"clinics/{document.params['clinicId']}")


def create_stock_hook(amount):
    return lambda transaction, document, _check: transaction.update(
        document.path, {"stock": Increment(amount)}
    )


def create_claims(**options):
    defaults = {
        "access": lambda caller, document: dibs.Access[
            read_clinic(document)["roles"].get(caller.uid, "NONE")
        ],
        "display_name": lambda caller, _document: caller.token["name"],
        "get_schedule": lambda document: document.data["schedule"],
        "get_time_zone": lambda document: read_clinic(document)["timeZone"],
        "related": lambda _caller, params: [f"clinics/{params['clinicId']}"],
        "on_claim": create_stock_hook(-1),
    }
    return dibs.Claims("clinics/{clinicId}/medications", **defaults | options)


UNDO_OPTIONS = {"on_undo": create_stock_hook(1), "max_tap_age": timedelta(hours=12)}


class Clinic:
    def __init__(self, **options):
        self.claims = create_claims(**options)
        self.backend = InProcessBackend(self.claims, namespace=Namespace("app_"))
        self.vet, self.nurse = self.backend.sign_up("Vet"), self.backend.sign_up("Nurse")
        roles = {self.vet.uid: "TAKE_OVER", self.nurse.uid: "EDIT"}
        self.backend.write_document(CLINIC, roles=roles, timeZone="Asia/Seoul")
        self.backend.write_document(MEDICATION, schedule={"repeat": "daily"}, stock=10)

    def read_stock(self):
        return self.backend.read_document(MEDICATION)["stock"]


pytestmark = pytest.mark.usefixtures("dibs_emulators")


@pytest.mark.parametrize("fields", [None, ["roles", "timeZone", "schedule"]])
def test_a_winner_takes_two_round_trips_and_stores_only_beneath_the_document(fields):
    clinic = Clinic(fields=fields)
    store, trip_counts = clinic.backend.store, []
    for user, tap_id in ((clinic.vet, "first"), (clinic.nurse, "second"), (clinic.vet, "first")):
        store.round_trips.clear()
        check_task(user, MEDICATION, tapId=tap_id)
        trip_counts.append(store.round_trips.total())
    assert (trip_counts, clinic.read_stock()) == ([2, 1, 1], 9)
    own_paths = {write.path for write in store.committed_writes} - {CLINIC, MEDICATION}
    assert own_paths == {
        f"{MEDICATION}/{path}"
        for path in ("dibsClaims/insulin", "dibsChecks/insulin_2027-01-04", "dibsActs/insulin_first")
    }


def test_by_default_no_argument_and_no_undo_earns_a_second_claim():
    clinic = Clinic()
    check = check_task(clinic.vet, MEDICATION, tapId="first")["check"]
    for arguments in (
        {"tappedAt": clinic.backend.now - 20 * HOUR_MS},
        {"periodKey": "2027-01-05"},
        {"doneAnyway": True},
        {"offline": True},
    ):
        assert check_task(clinic.vet, MEDICATION, **arguments)["check"] == check
    with assert_rejected("forbidden"):
        undo_check(clinic.vet, MEDICATION, "first")
    assert clinic.read_stock() == 9


def test_a_hook_commits_once_in_a_race_and_after_a_lost_response():
    clinic = Clinic()
    clinic.backend.store.run_before_next_commit(lambda: check_task(clinic.vet, MEDICATION))
    assert check_task(clinic.nurse, MEDICATION)["status"] == "already_done"
    clinic.backend.now += DAY_MS
    clinic.backend.store.drop_next_commit_response()
    assert check_task(clinic.nurse, MEDICATION)["status"] == "checked"
    assert clinic.read_stock() == 8


def test_a_hook_that_raises_rejects_the_claim():
    def reject_claim(_transaction, _document, _check):
        raise dibs.DibsError("out_of_stock", "None is left.")

    clinic = Clinic(on_claim=reject_claim)
    with assert_rejected("out_of_stock"):
        check_task(clinic.vet, MEDICATION)
    assert clinic.backend.read_collection("dibsChecks", MEDICATION) == {}


def test_edit_undoes_only_its_own_claim_and_take_over_anyones():
    clinic = Clinic(**UNDO_OPTIONS)
    with assert_rejected("forbidden"):
        check_task(clinic.backend.sign_up("Stranger"), MEDICATION)
    check_task(clinic.vet, MEDICATION, tapId="vet")
    with assert_rejected("forbidden"):
        undo_check(clinic.nurse, MEDICATION, "vet")
    undo_check(clinic.vet, MEDICATION, "vet")
    for tap_id, undoer in (("own", clinic.nurse), ("overridden", clinic.vet)):
        assert check_task(clinic.nurse, MEDICATION, tapId=tap_id)["status"] == "checked"
        for _ in range(2):
            undo_check(undoer, MEDICATION, tap_id)
    assert clinic.read_stock() == 10


@pytest.mark.parametrize(
    ("on_duplicate", "expected"), [(None, [9, 9, 10]), (create_stock_hook(-1), [8, 9, 10])]
)
def test_a_duplicate_runs_its_own_hook_or_else_inherits_the_claim(on_duplicate, expected):
    clinic = Clinic(**UNDO_OPTIONS, on_duplicate=on_duplicate)
    check_task(clinic.vet, MEDICATION, tapId="first")
    check_task(clinic.nurse, MEDICATION, tapId="second", doneAnyway=True)
    counts = [clinic.read_stock()]
    for tap_id in ("first", "second"):
        undo_check(clinic.vet, MEDICATION, tap_id)
        counts.append(clinic.read_stock())
    assert counts == expected


def test_max_tap_age_bounds_a_late_tap():
    clinic = Clinic(**UNDO_OPTIONS)
    with assert_rejected("stale_check", "12 hours"):
        check_task(clinic.vet, MEDICATION, tappedAt=clinic.backend.now - 13 * HOUR_MS)
    assert (
        check_task(clinic.vet, MEDICATION, periodKey="2027-01-03")["check"]["period"]["key"] == "2027-01-03"
    )


def test_changing_the_zone_or_schedule_does_not_reopen_the_running_period():
    clinic = Clinic()
    check_task(clinic.vet, MEDICATION)
    clinic.backend.write_document(CLINIC, timeZone="Pacific/Kiritimati")
    assert check_task(clinic.vet, MEDICATION)["status"] == "already_done"
    clinic.backend.write_document(MEDICATION, schedule={"repeat": "daily", "slots": ["07:00", "17:00"]})
    assert check_task(clinic.vet, MEDICATION)["status"] == "already_done"


def test_server_code_claims_and_undoes_without_access_and_history_shows_it():
    clinic = Clinic(**UNDO_OPTIONS, suffix="Dose")
    job = {"uid": "job", "display_name": "Nightly job"}
    for tap_id in ("kept", "undone"):
        assert clinic.claims.claim_period(MEDICATION, tap_id=tap_id, **job)["status"] == "checked"
        clinic.backend.now += DAY_MS
    clinic.claims.undo_claim(MEDICATION, "undone", **job)
    entries = clinic.nurse.call("getHistoryDose", taskId=MEDICATION, **JANUARY)["entries"]
    assert [entry["state"] for entry in entries] == ["done", "missed", "open"]
    assert (entries[0]["check"]["byName"], clinic.read_stock()) == ("Nightly job", 9)


@pytest.mark.parametrize(
    "options",
    [
        {"get_schedule": {"repeat": "daily"}},
        {"get_time_zone": lambda: "UTC"},
        {"on_claim": lambda document: None},
        {"on_duplicate": create_stock_hook(-1)},
        {"max_tap_age": 24},
        {"fields": "schedule"},
        {"suffix": "a/b"},
    ],
    ids=lambda options: next(iter(options)),
)
def test_a_wrong_option_fails_at_import_with_its_name(options):
    with pytest.raises((TypeError, ValueError), match=f"^{next(iter(options))} "):
        create_claims(**options)


def test_get_period_returns_the_period_that_contains_an_instant():
    start, at = parse_seoul_time("2027-01-04T00:00"), datetime(2027, 1, 5, tzinfo=UTC)
    expected = {"key": "2027-01-04", "start": start, "end": start + 7 * DAY_MS}
    assert dibs.get_period({"repeat": "weekly"}, "asia/seoul", at) == expected
    assert dibs.get_period({"repeat": "daily", "weekdays": [3]}, "Asia/Seoul", start) is None


def test_undos_with_a_promotion_reverse_a_computed_write_once_for_the_tap_that_claimed():
    def create_hook(amount):
        def write_stock(transaction, document, check):
            transaction.update(
                document.path, {"stock": document.data["stock"] + amount, "tapId": check["tapId"]}
            )

        return write_stock

    clinic = Clinic(max_tap_age=timedelta(hours=1), on_claim=create_hook(-1), on_undo=create_hook(1))
    tap_ids, states = ("first", "second", "third"), []
    for tap_id in tap_ids:
        check_task(clinic.nurse, MEDICATION, tapId=tap_id, doneAnyway=True)
    for tap_id in tap_ids:
        undo_check(clinic.vet, MEDICATION, tap_id)
        states.append((clinic.read_stock(), clinic.backend.read_document(MEDICATION)["tapId"]))
    assert states == [(9, "first"), (9, "first"), (10, "first")]
