"""Runs both races against `make dev`, through its dispatcher `api`, and prints each user's result."""

import os
from datetime import datetime
from functools import partial
from uuid import uuid4
from zoneinfo import ZoneInfo

from dibs.testing import Emulators, race

hosts = {
    "auth": os.environ.get("FIREBASE_AUTH_EMULATOR_HOST", "127.0.0.1:9099"),
    "functions": os.environ.get("DIBS_FUNCTIONS_HOST", "127.0.0.1:5001"),
}
emulators = Emulators("demo-dibs", hosts)

dad, mum = users = [emulators.sign_up("Dad"), emulators.sign_up("Mum")]
group_id = dad.call("api/createGroup", name="Home", timeZone="Asia/Seoul", memberName="Dad")["groupId"]
mum.call("api/joinGroup", code=dad.call("api/createInvite", groupId=group_id)["code"], memberName="Mum")

doc_id = dad.call("api/createDocument", groupId=group_id, title="Holiday plan")["docId"]
locks = race(*(partial(user.call, "api/acquireLock", docId=doc_id) for user in users))
for user, lock in zip(users, locks, strict=True):
    message = "go ahead and edit" if lock["status"] == "acquired" else f"{lock['holder']['name']} is editing"
    print(f"{user.name}: {message}")

task = dad.call("api/createTask", groupId=group_id, title="Feed the dog", schedule={"repeat": "daily"})
taps = race(
    *(partial(user.call, "api/checkTask", taskId=task["taskId"], tapId=str(uuid4())) for user in users)
)
for user, tap in zip(users, taps, strict=True):
    check_time = datetime.fromtimestamp(tap["check"]["at"] / 1000, ZoneInfo("Asia/Seoul"))
    message = "recorded" if tap["status"] == "checked" else f"{tap['check']['byName']} already did it"
    print(f"{user.name}: {message} · {check_time:%H:%M}")
