"""A project that is synchronised in the test's process, without the subprocess that imports main.py."""

import json

import dibs
from dibs.emulator.config_files import TextFile
from dibs.emulator.project import Project
from dibs.sync.derivation import derive_plan
from dibs.sync.merge import merge_plan

CONFIG = {
    "firestore": {"rules": "firestore.rules", "indexes": "firestore.indexes.json"},
    "hosting": {"public": "public", "rewrites": [{"source": "**", "destination": "/index.html"}]},
}
NOTES_RULE = "match /notes/{noteId} { allow read: if request.auth != null; }"


def render_rules(*statements):
    body = "".join(f"    {statement}\n" for statement in statements)
    return (
        "rules_version = '2';\nservice cloud.firestore {\n"
        f"  match /databases/{{database}}/documents {{\n{body}  }}\n}}\n"
    )


def create_locks(collection="notes", **options):
    return dibs.Locks(
        collection, access=lambda _caller, _note: dibs.Access.NONE, display_name=lambda *_: "", **options
    )


class SyncProject:
    def __init__(self, root):
        self.root = root
        self.write_file("firebase.json", CONFIG)
        self.write_file("firestore.rules", render_rules(NOTES_RULE))

    def write_file(self, name, content):
        text = content if isinstance(content, str) else json.dumps(content, indent=2)
        (self.root / name).write_bytes(text.encode())

    def read_text(self, name):
        return (self.root / name).read_bytes().decode()

    def read_json(self, name):
        return TextFile.read(self.root / name).parse_json()

    def read_overrides(self):
        overrides = self.read_json("firestore.indexes.json")["fieldOverrides"]
        return {(override["collectionGroup"], override["fieldPath"]): override for override in overrides}

    def read_rewrites(self):
        return [
            (rewrite["source"], rewrite.get("function", {}).get("functionId"))
            for rewrite in self.read_json("firebase.json")["hosting"]["rewrites"]
        ]

    def sync_features(self, *features, reserve=(), main_globals=None, **settings):
        """Returns the warnings. Asserts that a second run would change nothing."""
        functions = dibs.functions(*features, settings=dibs.Settings(**settings))
        plan = derive_plan(functions | (main_globals or {}))
        if reserve == "all":
            reserve = [collection["collection_id"] for collection in plan["collections"]]
        result = merge_plan(Project.find(self.root), plan, reserve)
        for file in result.changed_files:
            file.write_changes()
        assert merge_plan(Project.find(self.root), plan).changed_files == []
        return result.warnings
