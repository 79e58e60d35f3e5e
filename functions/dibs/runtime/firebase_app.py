"""The host's Firebase app, whose project and credentials Dibs uses."""

import threading

import firebase_admin

_INITIALIZATION_LOCK = threading.Lock()


def get_firebase_app() -> firebase_admin.App:
    """The default app, created if needed. Never call it at import time: the host may create it later."""
    with _INITIALIZATION_LOCK:
        try:
            app: firebase_admin.App = firebase_admin.get_app()
        except ValueError:
            app = firebase_admin.initialize_app()
        return app
