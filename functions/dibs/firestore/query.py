"""A query's shape, declared separately from its values so that its index can be derived from it."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Literal

from dibs.firestore.codec import Message, encode_field_path, encode_value
from dibs.firestore.paths import Collection, Namespace

type Operator = Literal["==", "<", "<=", ">", ">=", "in", "array-contains"]

_OPERATOR_NAMES: dict[Operator, str] = {
    "==": "EQUAL",
    "<": "LESS_THAN",
    "<=": "LESS_THAN_OR_EQUAL",
    ">": "GREATER_THAN",
    ">=": "GREATER_THAN_OR_EQUAL",
    "in": "IN",
    "array-contains": "ARRAY_CONTAINS",
}


@dataclass(frozen=True)
class Cursor:
    """A position in a query's order: the value of the `order_by` field, then the document's path."""

    value: object
    path: str


@dataclass(frozen=True)
class Query:
    collection: Collection
    filters: tuple[tuple[str, Operator], ...] = ()
    _: KW_ONLY
    order_by: str | None = None
    descending: bool = False
    fields: tuple[str, ...] | None = None  # the field mask, which must include `order_by`
    is_collection_group: bool = False


def encode_query(
    query: Query,
    values: Sequence[object],
    start_after: Cursor | None,
    target: Message,
    *,
    namespace: Namespace,
    root: str,
) -> None:
    """`values` has one value for each of the query's filters."""
    collection_id = namespace.get_collection_id(query.collection)
    target.from_.add(collection_id=collection_id, all_descendants=query.is_collection_group)
    for (field, operator), value in zip(query.filters, values, strict=True):
        target.where.composite_filter.op = "AND"
        field_filter = target.where.composite_filter.filters.add().field_filter
        field_filter.field.field_path = field
        field_filter.op = _OPERATOR_NAMES[operator]
        encode_value(value, field_filter.value)
    for field in filter(None, (query.order_by, "__name__")):
        order = target.order_by.add(direction="DESCENDING" if query.descending else "ASCENDING")
        order.field.field_path = field
    if query.fields is not None:
        # An empty projection would return every field.
        for field in query.fields or ("__name__",):
            target.select.fields.add(field_path=encode_field_path(field))
    if start_after:
        if query.order_by:
            encode_value(start_after.value, target.start_at.values.add())
        target.start_at.values.add(reference_value=f"{root}/{start_after.path}")
