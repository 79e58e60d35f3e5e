"""The only module that builds or splits Firestore paths and Pub/Sub topic names."""

from dataclasses import KW_ONLY, dataclass

from dibs.core.ids import is_document_id


@dataclass(frozen=True, slots=True)
class Collection:
    """A collection, declared by the feature that stores it.

    Args:
        name: The collection's ID, without the namespace's prefix.
        parent: The collection whose documents contain this one.
        read_rule: The security-rules condition under which a client may read. With None, no client may.
            `resource` is the document, `documentId` its ID and `parentId` its parent's ID.
        expires: Whether documents have an `expiresAt` that a TTL policy must act on.
        is_prefixed: False for a collection that the host app named.
    """

    name: str
    _: KW_ONLY
    parent: Collection | None = None
    read_rule: str | None = None
    expires: bool = False
    is_prefixed: bool = True


@dataclass(frozen=True, slots=True)
class Namespace:
    """Prepends `prefix` to the name of each collection and topic that Dibs owns."""

    prefix: str = ""

    def get_collection_id(self, collection: Collection) -> str:
        # Beneath a host's document, the `dibs` at the start of the name already avoids collisions.
        has_host_parent = collection.parent is not None and not collection.parent.is_prefixed
        return (
            self.prefix + collection.name
            if collection.is_prefixed and not has_host_parent
            else collection.name
        )

    def get_path(self, collection: Collection, *ids: str) -> str:
        """The path of a document. `ids` has one ID for each ancestor, then the document's own."""
        *parent_ids, document_id = ids
        parent_path = self.get_path(collection.parent, *parent_ids) if collection.parent else ""
        return self.get_child_path(parent_path, collection, document_id)

    def get_child_path(self, parent_path: str, collection: Collection, document_id: str) -> str:
        """The path of a document in `collection` beneath `parent_path`, which is `""` for the root."""
        return f"{parent_path}/{self.get_collection_id(collection)}/{document_id}".removeprefix("/")

    def is_in_collection(self, path: str, collection: Collection) -> bool:
        """Whether the document at `path` is in `collection`, beneath the declared parent collections."""
        collection_ids: list[str] = []
        ancestor: Collection | None = collection
        while ancestor:
            collection_ids.insert(0, self.get_collection_id(ancestor))
            ancestor = ancestor.parent
        return path.split("/")[::2] == collection_ids

    def get_topic_id(self, topic: str) -> str:
        return self.prefix + topic


def get_document_id(path: str) -> str:
    return path.rpartition("/")[2]


def is_document_path(path: str) -> bool:
    segments = path.split("/")
    return len(segments) % 2 == 0 and all(map(is_document_id, segments))


class CollectionPattern:
    """A collection path whose parent IDs may be wildcards, such as `notes` or `teams/{teamId}/notes`."""

    def __init__(self, pattern: str | Collection) -> None:
        text = pattern if isinstance(pattern, str) else pattern.name
        *self.parent_segments, name = segments = text.strip("/").split("/")
        if len(segments) % 2 == 0 or not all(map(is_document_id, segments)) or "{" in name:
            raise ValueError(
                f"{text!r} is not a collection path, such as 'notes' or 'teams/{{teamId}}/notes'."
            )
        self.text = "/".join(segments)
        self.collection = Collection(name, is_prefixed=False) if isinstance(pattern, str) else pattern
        self.is_nested = bool(self.parent_segments)

    def match_path(self, namespace: Namespace, path: str) -> dict[str, str] | None:
        """The wildcards' values, or None if `path` is not a document of this collection."""
        expected_segments = [*self.parent_segments, namespace.get_collection_id(self.collection)]
        segments = path.split("/")
        if len(segments) != len(expected_segments) + 1 or not all(map(is_document_id, segments)):
            return None
        params = {}
        for expected, segment in zip(expected_segments, segments, strict=False):
            if expected.startswith("{"):
                params[expected.strip("{}")] = segment
            elif expected != segment:
                return None
        return params

    def to_path(self, namespace: Namespace, public_id: str) -> str:
        """A client names a document by its ID or, in a nested collection, by its full path."""
        return public_id if self.is_nested else namespace.get_path(self.collection, public_id)

    def require_public_id(self, namespace: Namespace, path: str) -> str:
        """`to_public_id` for a path from the host app's server code, which must be in this collection."""
        if self.match_path(namespace, path) is None:
            raise ValueError(f"path must have the form {self.text}/{{id}}, not {path!r}.")
        return self.to_public_id(path)

    def to_public_id(self, path: str) -> str:
        return path if self.is_nested else get_document_id(path)
