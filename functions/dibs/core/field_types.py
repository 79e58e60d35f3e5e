"""Validated types of argument fields: names, IDs, dates, times and time zones."""

import re
import unicodedata
from datetime import date
from typing import Annotated

from pydantic import AfterValidator, BeforeValidator, Field

from dibs.core.ids import is_document_id
from dibs.core.local_days import load_zone_names

MAX_NAME_CHARACTERS = 200
MAX_NOTE_CHARACTERS = 1_000
MAX_SAFE_INTEGER = 2**53 - 1

_CONTROL_CHARACTER = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f]")
# Separators, format and control characters, and combining marks, which render nothing on their own.
_INVISIBLE_CATEGORIES = frozenset({"Zs", "Zl", "Zp", "Cf", "Cc", "Mn", "Me"})
# The Hangul fillers and the blank Braille pattern render as nothing, but are classed as letters or symbols.
_INVISIBLE_CHARACTERS = frozenset("\u115f\u1160\u3164\uffa0\u2800")


def encode_utf8(text: str) -> bytes:
    try:
        return text.encode()
    except UnicodeEncodeError:
        raise ValueError("is not valid Unicode: it has an unpaired surrogate") from None


def create_text_validator(max_characters: int) -> AfterValidator:
    """Trims text and composes it to NFC. Text with no visible character becomes `""`."""

    def normalize_text(text: str) -> str:
        text = text.strip()
        # NFC shrinks text at most fourfold, so longer input is rejected without normalising it.
        if len(text) > 4 * max_characters or len(text := unicodedata.normalize("NFC", text)) > max_characters:
            raise ValueError(f"must be at most {max_characters:,} characters")
        if _CONTROL_CHARACTER.search(text):
            raise ValueError("must not contain control characters")
        encode_utf8(text)
        return text if any(map(_is_visible, text)) else ""

    return AfterValidator(normalize_text)


def create_pattern_validator(pattern: str, description: str) -> AfterValidator:
    def validate_pattern(text: str) -> str:
        if not re.fullmatch(pattern, text := text.strip(), re.ASCII):
            raise ValueError(f"must be {description}")
        return text

    return AfterValidator(validate_pattern)


def _is_visible(character: str) -> bool:
    return (
        character not in _INVISIBLE_CHARACTERS
        and unicodedata.category(character) not in _INVISIBLE_CATEGORIES
    )


def _reject_blank(text: str) -> str:
    if not text:
        raise ValueError("must not be blank")
    return text


def _validate_document_id(text: str) -> str:
    if len(text := text.strip()) > 128 or not is_document_id(text):
        raise ValueError("must be an ID of 1 to 128 characters, with no '/'")
    return text


def _validate_date(text: str) -> str:
    if text and not 1900 <= date.fromisoformat(text).year <= 2999:
        raise ValueError("must be in the years 1900 to 2999")
    return text


def _normalize_zone_name(text: str) -> str:
    name = load_zone_names().get(text.strip().lower().replace(" ", "_"))
    if name is None and text:
        raise ValueError("must be an IANA time zone name, such as Asia/Seoul")
    return name or ""


def _normalize_case(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


_DATE_PATTERN = r"\d{4}-\d\d-\d\d"
_TIME_PATTERN = r"([01]\d|2[0-3]):[0-5]\d"

CaseInsensitive = BeforeValidator(_normalize_case)
NotBlank = AfterValidator(_reject_blank)

NameOrEmpty = Annotated[str, create_text_validator(MAX_NAME_CHARACTERS)]
Name = Annotated[NameOrEmpty, NotBlank]
Note = Annotated[str, create_text_validator(MAX_NOTE_CHARACTERS)]
Id = Annotated[str, AfterValidator(_validate_document_id)]
ClientId = Annotated[
    str, create_pattern_validator(r"[A-Za-z0-9-]{1,64}", "1 to 64 letters, digits or hyphens")
]
Instant = Annotated[int, Field(ge=0, le=MAX_SAFE_INTEGER)]
DateOrEmpty = Annotated[
    str, create_pattern_validator(f"({_DATE_PATTERN})?", "a date, YYYY-MM-DD"), AfterValidator(_validate_date)
]
Date = Annotated[DateOrEmpty, NotBlank]
TimeOrEmpty = Annotated[
    str, create_pattern_validator(f"({_TIME_PATTERN})?", "a time of day, HH:MM, from 00:00 to 23:59")
]
TimeOfDay = Annotated[TimeOrEmpty, NotBlank]
ZoneOrEmpty = Annotated[str, AfterValidator(_normalize_zone_name)]
Zone = Annotated[ZoneOrEmpty, NotBlank]
