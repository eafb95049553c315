"""Finds the table inside a grid of cells: below titles and extra headers, and above totals and footnotes."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice, zip_longest
from typing import Any

import numpy as np

from agreeport.core import limits
from agreeport.core.ratings import MISSING
from agreeport.core.text import cell_text, clean, fold, words
from agreeport.messages.errors import InputError
from agreeport.messages.notices import notice
from agreeport.reading.closing_rows import closing_rows, is_doubtful
from agreeport.reading.numbers import looks_numeric
from agreeport.reading.roles import header_role
from agreeport.reading.sheet import Column, Sheet
from agreeport.reading.vocabulary import CELLS, HEADERS

_UNITS = re.compile(r"-+|[(\[]\D*[)\]]")
HEAD_ROWS = 120
_JUDGED_COLUMNS = 40
_CHUNK_CELLS = 1_000_000
_MOST_COLUMNS = 1_000_000


@dataclass(frozen=True)
class Header:
    """The data start at row `start`, counted from 0. `width` counts the header's cells, blank ones too."""

    names: list[str]
    start: int
    width: int
    bare: bool = False
    titles: int = 0
    spanner: str = ""


class _Head:
    """The first rows of a grid, without the empty ones."""

    def __init__(self, rows: Sequence[Sequence[Any]]) -> None:
        self.numbers = [i for i, row in enumerate(rows) if any(cell_text(cell).strip() for cell in row)]
        self._raw = [rows[i] for i in self.numbers]
        self._shown = [[fold(cell_text(cell)) for cell in row[:_JUDGED_COLUMNS]] for row in self._raw]

    def row(self, i: int) -> list[str]:
        return [clean(cell_text(cell)) for cell in self._raw[i]]

    def filled(self, i: int) -> int:
        return sum(map(bool, self._shown[i]))

    def like_data(self, i: int) -> list[bool]:
        """For each filled cell of row i, whether it resembles the cells below."""
        verdicts = []
        for place, cell in enumerate(self._shown[i]):
            if not cell:
                continue
            below = [row[place] for row in self._shown[i + 1 :] if place < len(row) and row[place]]
            if looks_numeric(cell):
                verdicts.append(any(map(looks_numeric, below)))
            else:
                shape = re.sub(r"\d+", "0", cell)
                alike = sum(re.sub(r"\d+", "0", other) == shape for other in below)
                verdicts.append(alike > len(below) / 20 + 1 or (alike == 1 and not self._repeated(i)))
        return verdicts

    def _repeated(self, i: int) -> bool:
        """Whether the whole row comes again and is unlike ratings, as a header does in pasted files."""
        cells = [cell for cell in self._shown[i] if cell]
        return len(set(cells)) == len(cells) and self._shown[i] in self._shown[i + 1 :] and len(cells) > 2

    def describes_columns(self, i: int) -> bool:
        """Whether row i is unlike any other, with words where the rest have numbers."""
        below = self._shown[i + 1 :]
        numeric = [
            all(looks_numeric(row[place]) for row in below if place < len(row) and row[place]) for place in range(2)
        ]
        in_words = any(
            cell and is_number and cell not in CELLS["missing"]
            for cell, is_number in zip(self._shown[i], numeric, strict=False)
        )
        return len(below) > 3 and in_words and self.filled(i) > 2 and self.is_heading(i)

    def is_heading(self, i: int) -> bool:
        return i < len(self.numbers) - 1 and not any(self.like_data(i))


def find_header(rows: Sequence[Sequence[Any]], source: str) -> Header:
    head = _Head(rows)
    count = len(head.numbers)
    if not count:
        raise InputError(f"{source} is empty. It needs a header row, and a row for each case.")
    usual = sorted(map(head.filled, range(count)))[count * 3 // 4]
    at = next(i for i in range(count) if head.filled(i) >= min(usual, 2))
    while at + 1 < count:
        # Raters may be numbered, and then only the blank under the identifier shows a second header row.
        below_identifier = header_role(head.row(at)[0]) == "case" and not head.row(at + 1)[0]
        if (below_identifier or head.is_heading(at + 1)) and (joined := _two_rows(head.row(at), head.row(at + 1))):
            return Header(joined, head.numbers[at + 1] + 1, len(joined), titles=at)
        if not _is_title(head, at, usual):
            break
        at += 1

    names, verdicts = head.row(at), head.like_data(at)
    if verdicts and _is_ratings_row(names, verdicts, source):
        return Header([], head.numbers[at], 0, bare=True, titles=at)
    above = head.row(at - 1) if at else []
    spanner = next((cell for cell in above[1:] if cell), "") if sum(map(bool, above)) == 1 else ""
    last = at
    for extra in range(at + 1, min(at + 3, count)):
        if _restates_header(names, head.row(extra)) or (extra == at + 1 and head.describes_columns(extra)):
            last = extra
    return Header(names, head.numbers[last] + 1, len(names), titles=last, spanner=spanner)


def _is_title(head: _Head, at: int, usual: int) -> bool:
    """A row narrower than the table, with a heading further down."""
    if head.filled(at) >= usual:
        return False
    below = next((i for i in range(at + 1, len(head.numbers)) if head.filled(i) > head.filled(at)), None)
    return below is not None and below - at < 20 and head.is_heading(below) and not _has_twins(head.row(below))


def _has_twins(cells: Sequence[str]) -> bool:
    filled = [fold(cell) for cell in cells if cell]
    return len(set(filled)) < len(filled)


def _two_rows(upper: list[str], lower: list[str]) -> list[str] | None:
    """Join items over raters, where a merged cell has left its text in the first column only."""
    spans = any(not above and below for above, below in zip_longest(upper[1:], lower[1:])) or _has_twins(upper)
    hanging = any(above and not below for above, below in zip_longest(upper, lower))
    if not spans or not (_has_twins(lower) or (hanging and sum(map(bool, lower)) > 1)):
        return None
    names, current = [], ""
    for above, below in zip_longest(upper, lower, fillvalue=""):
        current = above or (current if below else "")
        names.append(f"{current} {below}".strip())
    return None if _has_twins(names) else names


def _is_ratings_row(cells: list[str], verdicts: list[bool], source: str) -> bool:
    filled = [cell for cell in cells if cell]
    if not all(map(looks_numeric, filled)):
        known = {word for cell in filled for word in words(cell)} & (HEADERS["rater"] | HEADERS["identifier"])
        return all(verdicts) and bool(cells[0]) and not known and (_has_twins(filled) or min(map(len, filled)) > 1)
    if not cells[0] and not _has_twins(filled):
        return False  # the blank corner of a table
    if len(filled) > 1 and any(filled == [str(start + i) for i in range(len(filled))] for start in (0, 1)):
        raise InputError(
            f"{source} starts with the row {', '.join(filled[:5])}, which could be a header or ratings. "
            "Give the file a header row of names, such as rater1, rater2."
        )
    return all(verdicts)


def _restates_header(names: list[str], row: list[str]) -> bool:
    """A row of units, or the question's text and ImportId that Qualtrics puts under each header."""
    if (
        _UNITS.fullmatch(row[0] or "-")
        and all(_UNITS.fullmatch(cell) for cell in row if cell)
        and header_role(names[0]) == "case"
    ):
        return True
    squeezed = [("".join(words(name)), "".join(words(cell))) for name, cell in zip(names, row, strict=False)]
    return any(cell.startswith('{"ImportId"') for cell in row) or any(
        name == cell and name in ("startdate", "responseid") for name, cell in squeezed
    )


def sheet_from_rows(rows: Iterable[Sequence[Any]], source: str, ragged_is_wrong: bool = False) -> Sheet:
    remaining = iter(rows)
    head = list(islice(remaining, HEAD_ROWS))
    header = find_header(head, source)
    body = chain(head[header.start :], remaining)
    limits.enforce(max(map(len, head)), _MOST_COLUMNS, f"columns in {source}", "Put each case in a row of its own.")
    step, size = max(1, _CHUNK_CELLS // max(map(len, head))), 0
    chunks: list[list[Column]] = []
    while chunk := list(islice(body, step)):
        limits.enforce(len(chunk) * max(map(len, chunk)), 50 * _CHUNK_CELLS, f"cells in part of {source}", "")
        pieces = [Column.of("", cells) for cells in zip_longest(*chunk, fillvalue="")]
        for place, piece in enumerate(pieces):
            if place == len(chunks):
                chunks.append([Column.blank(size)] if size else [])
            chunks[place].append(piece)
        for column in chunks[len(pieces) :]:
            column.append(Column.blank(len(chunk)))
        size += len(chunk)
    columns = [pieces[0] if len(pieces) == 1 else Column.stacked("", pieces) for pieces in chunks]
    if ragged_is_wrong and not header.bare:
        header = _fit_to_width(header, columns, source)
    return framed(columns, header, size, source)


def _fit_to_width(header: Header, columns: list[Column], source: str) -> Header:
    extra = [column for column in columns[header.width :] if column.values]
    if not extra:
        return header
    first = columns[0]
    if (
        len(columns) == header.width + 1
        and (extra[0].codes != MISSING).mean() > 0.5
        and len(first.values) == len(first.codes)
    ):
        return replace(header, names=["", *header.names])  # R gives row names no header
    row = header.start + 1 + int(np.argmax(extra[0].codes != MISSING))
    raise InputError(
        f"{source}, row {row}, has more cells than the header. If a value holds the separator, put it in quotes; "
        "otherwise give the extra column a header."
    )


def framed(columns: Sequence[Column], header: Header, size: int, source: str) -> Sheet:
    names = [f"Column {i + 1}" for i in range(len(columns))] if header.bare else header.names
    named = [
        replace(column, name=name) for column, name in zip(columns, chain(names, [""] * len(columns)), strict=False)
    ]
    notices = [notice("titles", source=source, rows=header.titles)] if header.titles else []
    notices += [notice("no_header", source=source)] if header.bare else []
    lines = range(header.start + 1, header.start + 1 + size)
    return tidied(Sheet(source, tuple(named), lines, bare=header.bare, spanner=header.spanner, notices=tuple(notices)))


def tidied(sheet: Sheet) -> Sheet:
    """Drop empty rows, unnamed empty columns, repeats of the header, and closing totals and footnotes."""
    columns = tuple(column for column in sheet.columns if column.values or (column.name and not sheet.bare))
    filled = [column for column in columns if column.values]
    if not filled:
        raise InputError(f"{sheet.source} has a header but no ratings below it.")
    sheet = replace(sheet, columns=columns)
    keep = filled[0].codes != MISSING
    for column in filled[1:]:
        if keep.all():
            break
        keep |= column.codes != MISSING
    if len(filled) > 1 and not sheet.bare and (repeats := _header_repeats(filled)) is not None:
        keep &= ~repeats
    closing = closing_rows(filled, keep)
    keep[closing] = False
    if closing:
        sheet = replace(sheet, notices=(*sheet.notices, notice("closing_rows", source=sheet.source, rows=len(closing))))
    if not keep.any():
        raise InputError(f"{sheet.source} has a header but no ratings below it.")
    if is_doubtful(filled, keep):
        raise InputError(
            f"The last row of {sheet.source} has numbers but nothing under '{filled[0].name}', unlike every other row. "
            "If it is a case, give it an identifier. If it is a summary, such as a median, delete it."
        )
    return sheet if keep.all() else sheet.take(keep)


def _header_repeats(columns: list[Column]) -> Any:
    found = None
    for column in sorted(columns, key=lambda column: len(column.values)):
        codes = [code for code, value in enumerate(column.values[:100_000]) if value.lower() == column.name.lower()]
        if not codes or looks_numeric(column.name) or (len(column.name) < 2 and len(columns) < 3):
            return None
        found = (column.codes == codes[0]) & (True if found is None else found)
    return found
