import os

# google-auth reads this once, on import, so the emulator fixture would set it too late. Without it, the Admin
# SDK's search for default credentials sends a request to the metadata server.
os.environ["NO_GCE_CHECK"] = "true"
