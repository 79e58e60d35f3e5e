"""A small project for the launcher's tests. It deliberately uses a region other than the default."""

import os
import threading
import time

import firebase_admin
from firebase_functions import https_fn, options, scheduler_fn
from google.cloud import firestore

if os.environ.get("FUNCTION_TARGET") == "fail_to_load":
    raise ImportError("This worker cannot start.")

firebase_admin.initialize_app()
options.set_global_options(region="asia-northeast3")
SOURCE_VERSION = "initial"
BARRIER = threading.Barrier(64)


@https_fn.on_call()
def get_caller(request):
    return {
        "name": request.auth.token["name"],
        "source_version": SOURCE_VERSION,
        "pid": os.getpid(),
        "port": int(os.environ["PORT"]),
        "time_ms": time.time_ns() // 1_000_000,
    }


@https_fn.on_call()
def wait_at_barrier(request):
    """Returns only if one process serves 64 calls concurrently."""
    BARRIER.wait(timeout=30)
    return os.getpid()


@https_fn.on_call()
def reject_call(request):
    raise https_fn.HttpsError(https_fn.FunctionsErrorCode.PERMISSION_DENIED, "No.", {"reason": "forbidden"})


@https_fn.on_call()
def fail_to_load(request):
    return None


@scheduler_fn.on_schedule(schedule="0 0 1 1 *")
def record_run(event):
    run = {"schedule_time": event.schedule_time, "time_ms": time.time_ns() // 1_000_000}
    firestore.Client().collection("runs").add(run)


@scheduler_fn.on_schedule(schedule="0 0 29 2 *")
def raise_error(event):
    raise RuntimeError("The scheduled function failed.")
