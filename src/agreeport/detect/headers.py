"""What a header says that its column is for. The values may yet say otherwise."""

from functools import lru_cache
from typing import Literal

from agreeport.core.text import words
from agreeport.detect.vocabulary import HEADERS

Kind = Literal[
    "index", "rater", "identifier", "place", "occasion", "covariate", "consensus", "note", "effort", "derived", "plain"
]

_ROW_NUMBERS = {(), ("index",), ("row",), ("row", "id"), ("row", "index"), ("row", "number"), ("rowid",)}
_AFTER_A_NOUN = HEADERS["identifier"] | {"name", "initials", "code", "your"}
_CLOSING_NOTE_WORDS = {"note", "notes", "comment", "comments", "date", "timestamp", "url", "title", "text", "at"}


def is_called(header: str, kind: str) -> bool:
    """Whether a header is a word of this kind, in the singular or plural, perhaps with id or name."""
    core = " ".join(word for word in words(header) if word not in _AFTER_A_NOUN)
    return any(form in HEADERS[kind] for form in (core, core.removesuffix("s"), core.removesuffix("id")))


def has_word(header: str, *kinds: str) -> bool:
    return any(not HEADERS[kind].isdisjoint(words(header)) for kind in kinds)


def _only_words(header: str, kind: str, *beside: str) -> bool:
    """Whether it has a word of this kind, and otherwise only words that add nothing."""
    allowed = (kind, "filler", *beside)
    return has_word(header, kind) and all(any(word in HEADERS[each] for each in allowed) for word in words(header))


@lru_cache(maxsize=4096)
def kind_of(header: str) -> Kind:
    parts = words(header)
    is_nameless = header.startswith("Unnamed: ") or header in ("#", "...1")
    if is_nameless or (parts and parts in _ROW_NUMBERS):
        return "index"
    if not parts:
        return "plain"
    is_by_someone = len(parts) == 2 and parts[0].endswith("ed") and parts[1] == "by"
    is_survey_field = "".join(parts) in HEADERS["survey"] and len(parts) > 1
    signs: dict[Kind, bool] = {
        "rater": is_called(header, "rater") or is_by_someone,
        "note": is_survey_field or _only_words(header, "note", "case") or parts[-1] in _CLOSING_NOTE_WORDS,
        "place": is_called(header, "place"),
        "occasion": is_called(header, "occasion"),
        "identifier": parts[-1] in HEADERS["identifier"] or parts[0] == "id" or is_called(header, "case"),
        "covariate": _only_words(header, "covariate", "case", "place", "rater"),
        "consensus": _only_words(header, "consensus", "value"),
        "effort": _only_words(header, "effort", "timing")
        or _only_words(header, "timing")
        or parts[-1] in ("confidence", "certainty"),
        "derived": has_word(header, "derived"),
    }
    if signs["identifier"] and signs["note"] and not is_survey_field and is_called(header, "case"):
        return "identifier"  # such as file_name
    return next((kind for kind, is_shown in signs.items() if is_shown), "plain")
