"""Formats the title and body of a push in the recipient's language."""

from dibs.core.local_days import to_local_datetime
from dibs.runtime.events import Event, EventType, Language, LocalizedText

_UNKNOWN_USER: LocalizedText = {"en": "Someone", "ko": "누군가"}
_UNTITLED: LocalizedText = {"en": "A document", "ko": "문서"}
# Hangul syllables are ordered in runs of 28: one with no final consonant, then one for each of 27.
_SYLLABLES_PER_VOWEL = 28


def format_push(
    event: Event, event_type: EventType, language: Language, time_zone: str | None
) -> tuple[str, str]:
    name = event["byName"] or _UNKNOWN_USER[language]
    local = to_local_datetime(event["at"], time_zone or "UTC")
    body = event_type.get_message(event)[language].format(
        who=_add_subject_particle(name) if language == "ko" else name,
        time=f"{local:%H:%M}",
        date=f"{local.month}월 {local.day}일" if language == "ko" else f"{local.day} {local:%B}",
    )
    return event["title"] or _UNTITLED[language], body


def _add_subject_particle(name: str) -> str:
    """이 follows a final consonant and 가 a vowel. A name in another script gets 님이."""
    if not "가" <= name[-1] <= "힣":
        return f"{name}님이"
    return name + ("이" if (ord(name[-1]) - ord("가")) % _SYLLABLES_PER_VOWEL else "가")
