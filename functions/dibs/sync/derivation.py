"""Derives the plan from the functions that a main.py defines."""

import inspect
from collections.abc import Mapping
from importlib import resources
from typing import Any

from dibs.firestore.paths import Collection, CollectionPattern, Namespace
from dibs.groups.records import MEMBERSHIPS
from dibs.locks.feature import Locks
from dibs.runtime.feature import Feature
from dibs.sync.index_derivation import derive_indexes, list_owned_collections
from dibs.sync.plan import OwnedCollection, Plan

# A `read_rule` calls this as `isMemberOf`. It is renamed because many apps have a function of that name.
_MEMBERSHIP_FUNCTION = """\
function dibsIsMemberOf(groupId) {{
  return groupId in get(/databases/$(database)/documents/{path}).data.groups;
}}"""


def derive_plan(main_globals: Mapping[str, Any]) -> Plan | None:
    """Returns None if main.py defines no Dibs function."""
    functions: dict[str, Any] = {
        name: value
        for name, value in main_globals.items()
        if inspect.isfunction(value) and hasattr(value, "__firebase_endpoint__")
    }
    dibs_names = [name for name in functions if hasattr(functions[name], "dibs_deployment")]
    if not dibs_names:
        return None
    deployment = functions[dibs_names[0]].dibs_deployment
    if any(functions[name].dibs_deployment is not deployment for name in dibs_names):
        raise ValueError("dibs.functions is called more than once. Pass all features to one call.")
    backend, settings, namespace = deployment.backend, deployment.settings, deployment.namespace
    for name, value in main_globals.items():
        if isinstance(value, Feature) and value not in backend.features:
            raise ValueError(f"{name} is not deployed. Pass it to dibs.functions.")

    host_patterns = {
        feature: pattern
        for feature in backend.features
        if (pattern := getattr(feature, "pattern", None)) and not pattern.collection.is_prefixed
    }
    locked_paths = [_get_host_path(host_patterns[key]) for key in host_patterns if isinstance(key, Locks)]
    owned_collections = list_owned_collections(backend)
    rules_functions = []
    if locked_paths:
        rules_functions.append(
            resources.files("dibs.locks").joinpath("locks.rules").read_text("utf-8").strip()
        )
    if MEMBERSHIPS in owned_collections:
        path = namespace.get_path(MEMBERSHIPS, "$(request.auth.uid)")
        rules_functions.append(_MEMBERSHIP_FUNCTION.format(path=path))
    collections = [
        _describe_collection(collection, namespace, host_patterns.get(feature))
        for feature in backend.features
        for collection in feature.collections
        if collection in owned_collections
    ]
    collections_by_path = {collection["document_path"]: collection for collection in collections}
    host_names = [name for name in functions if name not in dibs_names]
    return {
        "database": settings.database,
        "collection_prefix": settings.collection_prefix,
        "collections": [collections_by_path[path] for path in sorted(collections_by_path)],
        "host_document_paths": [_get_host_path(pattern) for pattern in host_patterns.values()],
        "locked_document_paths": locked_paths,
        "rules_functions": rules_functions,
        "index_plan": derive_indexes(backend, namespace),
        "dispatcher": settings.dispatcher,
        "operations": list(backend.operations),
        "save_callables": [name for name in host_names if _calls_locks_save(functions[name])],
        "dibs_functions": dibs_names,
        "host_functions": host_names,
    }


def _get_host_path(pattern: CollectionPattern, wildcard: str = "{documentId}") -> str:
    return f"{pattern.text}/{wildcard}"


def _describe_collection(
    collection: Collection, namespace: Namespace, host_pattern: CollectionPattern | None
) -> OwnedCollection:
    def get_path(current: Collection, depth: int) -> str:
        wildcard = {0: "{documentId}", 1: "{parentId}"}.get(depth, f"{{ancestorId{depth}}}")
        if host_pattern and current == host_pattern.collection:
            return _get_host_path(host_pattern, wildcard)
        parent_path = get_path(current.parent, depth + 1) if current.parent else ""
        return namespace.get_child_path(parent_path, current, wildcard)

    path, collection_id = get_path(collection, 0), namespace.get_collection_id(collection)
    return {
        "collection_id": collection_id,
        "document_path": path,
        "match_statement": collection.read_rule and _render_match(path, collection.read_rule),
        "has_generic_id": not namespace.prefix and not collection_id.startswith("dibs"),
        "has_host_parent": host_pattern is not None and path.startswith(_get_host_path(host_pattern, "{")),
    }


def _render_match(path: str, read_rule: str) -> str:
    condition = read_rule.replace("isMemberOf(", "dibsIsMemberOf(")
    if "||" in condition or "?" in condition:
        condition = f"({condition})"
    return f"match /{path} {{\n  allow read: if request.auth != null && {condition};\n}}"


def _calls_locks_save(function: Any) -> bool:
    """Whether a callable's own code names both `save` and a global `Locks`."""
    handler = inspect.unwrap(function)
    names = handler.__code__.co_names if inspect.isfunction(handler) else ()
    return "save" in names and any(isinstance(handler.__globals__.get(name), Locks) for name in names)
