"""The lower bound of a cold start: a callable that reads one document."""

from typing import Any

import firebase_admin
from firebase_functions import https_fn
from google.cloud.firestore import Client

firebase_admin.initialize_app()


@https_fn.on_call()
def read_document(request: https_fn.CallableRequest[Any]) -> bool:
    return Client().document(f"documents/{request.data['docId']}").get().exists
