"""What a column is for, judged by its header and its values. Only the columns left over can hold ratings."""

import re
from collections.abc import Sequence
from typing import Literal

import numpy as np

from agreeport.ratings import MISSING
from agreeport.reading.numbers import looks_numeric, parse_plain
from agreeport.reading.sheet import Column, Sheet
from agreeport.reading.text import fold, words
from agreeport.reading.vocabulary import CELLS, HEADERS

Role = Literal["case", "index", "context", "note", "consensus", "derived", "ratings"]

_SAMPLE = 300
_DATE = re.compile(r"\d{4}-\d\d-\d\d|\d{1,2}[./]\d{1,2}[./]\d{2,4}\b")


def is_called(header: str, kind: str) -> bool:
    """Whether a header is a word of this kind, in the singular or plural, perhaps followed by id or name."""
    parts = [word for word in words(header) if word not in HEADERS["identifier"] and word != "name"]
    if len(parts) != 1:
        return False
    return any(form in HEADERS[kind] for form in (parts[0], parts[0].removesuffix("s"), parts[0].removesuffix("id")))


def header_role(header: str) -> Role:
    parts = words(header)
    if not header or header.startswith("Unnamed: ") or header in ("#", "index", "...1", "row"):
        return "index"
    if not parts:
        return "ratings"
    if HEADERS["consensus"].intersection(parts):
        return "consensus"
    if is_called(header, "context"):
        return "context"
    if parts[-1] in HEADERS["identifier"] or parts[0] == "id" or is_called(header, "case"):
        return "case"
    if parts[-1] in HEADERS["note"] or parts[0] in ("note", "notes", "comment", "comments"):
        return "note"
    return "derived" if HEADERS["derived"].intersection(parts) else "ratings"


def roles_of(sheet: Sheet) -> list[Role]:
    survey = any("".join(words(column.name)) in ("responseid", "startdate") for column in sheet.columns)
    roles: list[Role] = []
    for place, column in enumerate(sheet.columns):
        role = "ratings" if sheet.bare else header_role(column.name)
        if (survey and "".join(words(column.name)) in HEADERS["survey"]) or (
            role == "index" and not column.name and place and not is_distinct(column)
        ):
            role = "note"
        elif role == "ratings" and place == 0 and len(sheet.columns) > 2 and _numbers_the_rows(column):
            role = "index" if not HEADERS["rater"].intersection(words(column.name)) else role
        elif role == "ratings" and is_prose(column):
            role = "note"
        elif role == "ratings" and _names_the_rows(column, sheet):
            role = "case"
        roles.append(role)
    return roles


def is_distinct(column: Column) -> bool:
    return len(column.values) == len(column.codes)


def _numbers_the_rows(column: Column) -> bool:
    if not is_distinct(column) or len(column.values) < 5:
        return False
    numbers = [parse_plain(column.cell(row)) for row in range(min(len(column.codes), 30))]
    return numbers[0] is not None and all(number == numbers[0] + i for i, number in enumerate(numbers))


def _names_the_rows(column: Column, sheet: Sheet) -> bool:
    if not is_distinct(column) or len(column.values) < 5 or any(map(looks_numeric, column.values[:20])):
        return False
    return not any(share_values(column, other) for other in sheet.columns[:20] if other is not column)


def is_prose(column: Column) -> bool:
    """Free text or dates: values that seldom repeat and run to several words."""
    sample = column.values[:_SAMPLE]
    if len(sample) < 3:
        return False
    if all(_DATE.match(value) for value in sample):
        return True
    wordy = sum(value.count(" ") for value in sample) >= 3 * len(sample)
    return wordy and len(sample) >= 8 and len(column.values) > 0.7 * int(np.count_nonzero(column.codes != MISSING))


def _ratings_sample(column: Column) -> set[str]:
    step = max(1, len(column.values) // _SAMPLE)
    return {fold(value) for value in column.values[::step]} - CELLS["missing"]


def share_values(first: Column, second: Column) -> bool:
    """Whether two columns could be on one scale: labels in common, or numbers in a like range."""
    samples = _ratings_sample(first), _ratings_sample(second)
    numbers = [sorted(n for text in each if (n := parse_plain(text.replace(",", "."))) is not None) for each in samples]
    if not all(len(found) > len(each) / 2 for found, each in zip(numbers, samples, strict=True)):
        return bool(samples[0] & samples[1])
    kept = [[n for n in found if n not in CELLS["sentinels"] or abs(n) < 10] or found for found in numbers]
    overlap = min(each[-1] for each in kept) - max(each[0] for each in kept)
    span = max(each[-1] for each in kept) - min(each[0] for each in kept)
    return overlap >= 0 and (overlap >= span / 5 or span <= 10)


def settles_the_others(column: Column, others: Sequence[Column]) -> bool:
    """Whether a column acts as a consensus: it never departs from raters who agree."""
    rows = min(len(column.codes), 5_000)
    labels = Column.stacked("", [each.take(slice(rows)) for each in (column, *others)]).names
    own, *rest = labels.codes.reshape(-1, rows)
    agreed = np.all([(codes == rest[0]) & (codes != MISSING) for codes in rest], axis=0)
    follows = (own == rest[0]) | (own == MISSING)
    return bool(agreed.sum() >= 10 and (~agreed).sum() >= 2 and follows[agreed].all())
