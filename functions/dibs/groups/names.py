"""Keeps the names of a group's members distinct, because history and notifications show only the name."""

import unicodedata
from itertools import count

from dibs.core.field_types import MAX_NAME_CHARACTERS
from dibs.groups.records import Group


def is_name_taken(group: Group, uid: str, name: str) -> bool:
    """Whether a member other than `uid` has `name`, ignoring case, spacing, width and format characters."""
    return _normalize_name(name) in _list_other_names(group, uid)


def get_distinct_name(group: Group, uid: str, name: str) -> str:
    """`name`, or if it is taken, `name` with the first free suffix: "Ben (2)", "Ben (3)"."""
    taken_names = _list_other_names(group, uid)
    suffixes = (f" ({number})" if number > 1 else "" for number in count(1))
    candidates = (name[: MAX_NAME_CHARACTERS - len(suffix)] + suffix for suffix in suffixes)
    return next(candidate for candidate in candidates if _normalize_name(candidate) not in taken_names)


def _list_other_names(group: Group, uid: str) -> set[str]:
    return {_normalize_name(member["name"]) for key, member in group["members"].items() if key != uid}


def _normalize_name(name: str) -> str:
    return "".join(
        character
        for character in unicodedata.normalize("NFKC", name).casefold()
        if not character.isspace() and unicodedata.category(character) != "Cf"
    )
