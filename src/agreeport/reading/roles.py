"""What a column is for, judged by its header and its values. Only the columns left over can hold ratings."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Literal

import numpy as np

from agreeport.core.ratings import MISSING, Ints
from agreeport.core.text import fold, words
from agreeport.reading.likeness import likeness
from agreeport.reading.numbers import looks_numeric, numbers_of, parse_either_mark, parse_plain
from agreeport.reading.sheet import Column, Sheet
from agreeport.reading.vocabulary import CELLS, HEADERS

Role = Literal["case", "index", "context", "note", "consensus", "derived", "ratings"]

_SAMPLE = 300
_LIKE_A_RATER = 0.2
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
        parts = words(column.name)
        metadata = "".join(parts) in HEADERS["survey"] and (survey or len(parts) > 1)
        if metadata or (not column.name and place and not is_distinct(column)):
            role = "note"
        elif role == "ratings" and place == 0 and len(sheet.columns) > 2 and numbers_the_rows(column):
            ranks = have_same_values(column, sheet.columns[1]) or HEADERS["rater"].intersection(words(column.name))
            role = role if ranks else "index"
        elif role == "ratings" and is_prose(column):
            role = "note"
        elif role == "ratings" and _names_the_rows(column, sheet):
            role = "case"
        roles.append(role)
    return roles


def is_distinct(column: Column) -> bool:
    return len(column.values) == len(column.codes)


def ascends(column: Column) -> bool:
    """Whether the first rows hold rising whole numbers, as identifiers do."""
    cells = [column.cell(row) for row in range(min(len(column.codes), 30))]
    return all(cell.isdecimal() for cell in cells) and all(int(a) < int(b) for a, b in pairwise(cells))


def numbers_the_rows(column: Column) -> bool:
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


def have_same_values(first: Column, second: Column) -> bool:
    one, other = _ratings_sample(first), _ratings_sample(second)
    return len(one & other) >= 0.6 * len(one | other)


def share_values(first: Column, second: Column) -> bool:
    """Whether two columns could be on one scale: labels in common, or numbers in a like range."""
    samples = _ratings_sample(first), _ratings_sample(second)
    numbers = [sorted(n for text in each if (n := parse_either_mark(text)) is not None) for each in samples]
    if not all(len(found) > len(each) / 2 for found, each in zip(numbers, samples, strict=True)):
        return bool(samples[0] & samples[1])
    kept = [[n for n in found if n not in CELLS["sentinels"] or abs(n) < 10] or found for found in numbers]
    overlap = min(each[-1] for each in kept) - max(each[0] for each in kept)
    span = max(each[-1] for each in kept) - min(each[0] for each in kept)
    return overlap >= 0 and (overlap >= span / 5 or span <= 10)


def _first_rows(columns: Sequence[Column]) -> tuple[Sequence[str], Ints]:
    """The columns' shared labels, and their codes, of shape (columns, rows)."""
    rows = min(len(columns[0].codes), 2_000)
    names = Column.stacked("", [each.take(slice(rows)) for each in columns]).names
    return names.labels, names.codes.reshape(-1, rows)


def odd_one_out(columns: Sequence[Column]) -> Column | None:
    """A column that does not act like one more rater: it ignores the others, or settles them as a consensus does."""
    labels, codes = _first_rows(columns)
    numbers = np.append(numbers_of(labels, parse_either_mark), np.nan)[codes]
    ranking = []
    for place, own in enumerate(codes):
        rest = np.delete(codes, place, 0)
        agreed = (rest == rest[0]).all(0) & (rest[0] != MISSING)
        if agreed.sum() >= 10 and (~agreed).sum() >= 2 and ((own == rest[0]) | (own == MISSING))[agreed].all():
            return columns[place]
        others = [other for other in range(len(codes)) if other != place]
        alike = [likeness(own, codes[other], numbers[place], numbers[other]) for other in others]
        ranking.append((float(np.mean(alike)), float(np.median(alike)), place))
    return columns[min(ranking)[2]] if any(median < _LIKE_A_RATER for _, median, _ in ranking) else None
