"""Adds the planned entries to an indexes file. No index of the host app is removed."""

from collections.abc import Collection

from dibs.emulator.config_files import TextFile
from dibs.emulator.errors import ToolingError
from dibs.sync import json_editor
from dibs.sync.plan import ALL_FIELDS, IndexEntry, IndexPlan, Plan

_EMPTY_FILE = '{\n  "indexes": [],\n  "fieldOverrides": []\n}\n'
# What Firestore creates for a field without an override.
_AUTOMATIC_INDEXES: list[IndexEntry] = [
    {"order": "ASCENDING", "queryScope": "COLLECTION"},
    {"order": "DESCENDING", "queryScope": "COLLECTION"},
    {"arrayConfig": "CONTAINS", "queryScope": "COLLECTION"},
]


def read_indexes(file: TextFile) -> IndexPlan:
    content = file.parse_json() if file.text.strip() else {}
    entry_types: dict[str, dict[str, type]] = {
        "indexes": {"fields": list},
        "fieldOverrides": {"collectionGroup": str, "fieldPath": str, "indexes": list},
    }
    for name, types in entry_types.items():
        if not isinstance(entries := content.setdefault(name, []), list):
            raise ToolingError(f"{file.path.name}: {name} must be an array.")
        for index, entry in enumerate(entries):
            for key, expected_type in types.items():
                if not isinstance(entry, dict) or not isinstance(entry.get(key), expected_type):
                    raise ToolingError(f"{file.path.name}: {name}[{index}] has no valid {key}.")
    return {"indexes": content["indexes"], "fieldOverrides": content["fieldOverrides"]}


def merge_indexes(file: TextFile, plan: Plan, previous_ids: Collection[str]) -> None:
    """Update `file.text`. `previous_ids` are the collection IDs that were Dibs's at the previous sync."""
    initial_text = file.text
    file.text = unedited_text = file.text if file.text.strip() else _EMPTY_FILE
    owned_ids = {collection["collection_id"] for collection in plan["collections"]}
    existing = read_indexes(file)
    # The host app is free to use an ID that Dibs has given up, so its exemption and TTL policy must go.
    for index, override in reversed(list(enumerate(existing["fieldOverrides"]))):
        if override["collectionGroup"] in previous_ids and override["collectionGroup"] not in owned_ids:
            json_editor.remove_element(file, ("fieldOverrides",), index)

    existing_keys = list(map(_get_composite_key, existing["indexes"]))
    for entry in plan["index_plan"]["indexes"]:
        if _get_composite_key(entry) not in existing_keys:
            json_editor.insert_element(file, ("indexes",), entry)
    for override in plan["index_plan"]["fieldOverrides"]:
        _merge_override(file, override, is_owned=override["collectionGroup"] in owned_ids)
    if file.text == unedited_text:
        file.text = initial_text


def _merge_override(file: TextFile, planned: IndexEntry, *, is_owned: bool) -> None:
    overrides = read_indexes(file)["fieldOverrides"]
    index_by_field = {
        override["fieldPath"]: index
        for index, override in enumerate(overrides)
        if override["collectionGroup"] == planned["collectionGroup"]
    }
    if (index := index_by_field.get(planned["fieldPath"])) is not None:
        for entry in _list_missing_indexes(planned, overrides[index]["indexes"]):
            json_editor.insert_element(file, ("fieldOverrides", index, "indexes"), entry)
        if planned.get("ttl") and not overrides[index].get("ttl"):
            json_editor.set_value(file, ("fieldOverrides", index, "ttl"), True)
    elif is_owned:
        json_editor.insert_element(file, ("fieldOverrides",), planned)
    else:
        # An override replaces the indexes that the field inherits, so it must repeat them.
        index = index_by_field.get(ALL_FIELDS)
        inherited_indexes = _AUTOMATIC_INDEXES if index is None else overrides[index]["indexes"]
        if missing_indexes := _list_missing_indexes(planned, inherited_indexes):
            override = planned | {"indexes": inherited_indexes + missing_indexes}
            json_editor.insert_element(file, ("fieldOverrides",), override)


def _list_missing_indexes(planned: IndexEntry, existing_indexes: list[IndexEntry]) -> list[IndexEntry]:
    def get_key(entry: IndexEntry) -> object:
        return entry.get("order"), entry.get("arrayConfig"), entry.get("queryScope", "COLLECTION")

    return [entry for entry in planned["indexes"] if get_key(entry) not in map(get_key, existing_indexes)]


def _get_composite_key(entry: IndexEntry) -> object:
    """Ignores what `firebase firestore:indexes` adds when it exports an index."""
    fields = [field for field in entry["fields"] if field.get("fieldPath") != "__name__"]
    return entry.get("collectionGroup"), entry.get("queryScope", "COLLECTION"), fields
