"""Reports the links that Firebase Auth would send by email, which the emulator only stores."""

from dibs.emulator.suite import Suite


class AuthLinkReader:
    def __init__(self, suite: Suite) -> None:
        self._suite = suite
        self._reported_codes: set[str] = set()

    def read_new_messages(self) -> list[str]:
        """One message for each link that was requested since the previous call."""
        if "auth" not in self._suite.hosts:
            return []
        path = f"/emulator/v1/projects/{self._suite.project}/oobCodes"
        entries = self._suite.send_request("GET", "auth", path).json()["oobCodes"]
        new_entries = [entry for entry in entries if entry["oobCode"] not in self._reported_codes]
        self._reported_codes = {entry["oobCode"] for entry in entries}
        return [
            f"To reset the password of {entry['email']}, replace NEW_PASSWORD and open:\n"
            f"  {entry['oobLink']}&newPassword=NEW_PASSWORD\n"
            if entry["requestType"] == "PASSWORD_RESET"
            else f"The {entry['requestType']} link for {entry['email']}:\n  {entry['oobLink']}\n"
            for entry in new_entries
        ]
