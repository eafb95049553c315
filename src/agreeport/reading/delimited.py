"""CSV and its kin. Arrow parses the body of a large file; the csv module, which starts faster, all else."""

import csv
import io
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from agreeport.messages.errors import InputError
from agreeport.reading.files import File, decode
from agreeport.reading.framing import HEAD_ROWS, find_header, framed, sheet_from_rows
from agreeport.reading.sheet import Sheet

LARGE_BYTES = 1_500_000
_HEAD_BYTES = 500_000
_SEPARATORS = "\t;,| "


def read_delimited(file: File) -> Sheet:
    if file.size > LARGE_BYTES and (sheet := _read_large(file)) is not None:
        return sheet
    text = file.text()
    if "\x00" in text[:_HEAD_BYTES]:
        raise InputError(f"{file.name} is not a table of text. Save it as CSV UTF-8, or as a workbook.")
    separator = _separator(text[:_HEAD_BYTES])
    sheet = sheet_from_rows(_checked_rows(text, separator, file.name), file.name, ragged_is_wrong=True)
    return replace(sheet, decimal_comma=separator == ";")


def _reader(text: str, separator: str, strict: bool = False) -> Iterator[list[str]]:
    csv.field_size_limit(max(csv.field_size_limit(), 2**24))  # a transcript can sit in one cell
    return csv.reader(io.StringIO(text, newline=""), delimiter=separator, skipinitialspace=True, strict=strict)


def _checked_rows(text: str, separator: str, source: str) -> Iterator[list[str]]:
    number = 0
    try:
        for row in _reader(text, separator, strict=True):
            number += 1
            yield row
    except csv.Error:
        raise InputError(
            f'{source}, row {number + 1}: a quotation mark (") opens a value and does not close it at its end. '
            "Remove the mark, or save the file again from a spreadsheet."
        ) from None


def _separator(text: str) -> str:
    """The separator that cuts the most rows into the same number of cells."""

    def evenness(separator: str) -> float:
        widths = Counter(len(row) for row in islice(_reader(text, separator), HEAD_ROWS) if row)
        rows = max((count for width, count in widths.items() if width > 1), default=0)
        # Decimal commas and labels hold commas and spaces, so those two must do clearly better.
        return rows * {",": 0.8, " ": 0.3}.get(separator, 1)

    return max((each for each in _SEPARATORS if each in text), key=evenness, default=",")


def _read_large(file: File) -> Sheet | None:
    """None if the file is uneven or not UTF-8, which Arrow does not take."""
    from agreeport.reading.arrow import read_csv_body

    raw = file.read(_HEAD_BYTES)
    if b"\x00" in raw:
        return None
    text, encoding = decode(raw[: raw.rfind(b"\n") + 1], file.name)
    separator = _separator(text)
    head = list(islice(_reader(text, separator), HEAD_ROWS))
    if encoding not in ("utf_8", "ascii") or separator == " " or len(head) < 20 or ' "' in text:
        return None
    header = find_header(head, file.name)
    if any("\n" in cell for row in head[: header.start] for cell in row):
        return None
    body = read_csv_body(file, separator, header.start, head[header.start :], header.width or len(head[header.start]))
    if body is None:
        return None
    return replace(framed(body, header, len(body[0].codes), file.name), decimal_comma=separator == ";")
