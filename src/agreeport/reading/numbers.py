"""Numbers as people write them, with either decimal mark."""

import math
import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache
from statistics import median

import numpy as np

from agreeport.core.ratings import Floats
from agreeport.core.text import PLAIN_FORMS
from agreeport.messages.errors import InputError
from agreeport.reading.sheet import Column, Packed, Sheet

Parser = Callable[[str], float | None]

# The lengths keep every number, and any difference of two, finite.
_PLAIN = re.compile(r"[+-]?(?:[0-9]{1,99}(?:\.[0-9]*)?|\.[0-9]+)(?:[eE](?:\+?[0-9]{1,2}|-[0-9]{1,3}))?")
_ANY_STYLE = re.compile(r"[+−-]?(?=[.,]?[0-9])[0-9.,]+(?:[eE][+-]?[0-9]+)?\s?%?")
_SPACED = re.compile(r"[+-]?[0-9]{1,3}(?:[ \u00a0\u202f'’][0-9]{3})+(?:[.,][0-9]+)?")
_GROUPED = {
    ",": re.compile(r"[+−-]?[1-9][0-9]{0,2}(?:,[0-9]{3})+(?:\.[0-9]+)?"),
    ".": re.compile(r"[+−-]?[1-9][0-9]{0,2}(?:\.[0-9]{3})+(?:,[0-9]+)?"),
}


def looks_numeric(text: str) -> bool:
    return bool(_ANY_STYLE.fullmatch(text))


@cache
def _parser(decimal: str, grouping: str) -> Parser:
    @lru_cache(maxsize=1024)
    def parse(text: str) -> float | None:
        if len(text) < 16 and _PLAIN.fullmatch(text) and (decimal == "." or "." not in text):
            return float(text)
        text = text.strip().translate(PLAIN_FORMS).removesuffix("%").rstrip().replace("−", "-")
        if grouping and _GROUPED[grouping].fullmatch(text):
            text = text.replace(grouping, "")
        elif len(text) > 4 and _SPACED.fullmatch(text):
            text = re.sub(r"[ \u00a0\u202f'’]", "", text)
        text = text.replace(decimal, ".")
        # Past 15 digits a whole number is a code, and a float would merge it with its neighbours.
        return float(text) if _PLAIN.fullmatch(text) and not (len(text) > 15 and text.isdigit()) else None

    return parse


parse_plain = _parser(".", "")


def parse_either_mark(text: str) -> float | None:
    """For judging a column before its decimal mark is settled."""
    return parse_plain(text.replace(",", "."))


def parser_for(columns: Sequence[Column], sheet: Sheet) -> Parser:
    """The reading of commas and points that all of an item's values bear out."""
    unpacked = [
        column for column in columns if not isinstance(column.values, Packed) or column.values.numbers() is None
    ]
    texts = [text.strip() for column in unpacked for text in column.values]
    if not re.search("[,.]", "".join(texts)):
        return parse_plain
    marked = {mark: [text for text in texts if mark in text and looks_numeric(text)] for mark in ",."}
    doubtful = {mark: [text for text in marked[mark] if _could_be_either(text, mark)] for mark in ",."}
    for mark, other in (",.", ".,"):
        if any(_is_decimal(text, mark) for text in marked[mark]):
            return _parser(mark, other)
    for mark, other in (",.", ".,"):
        if any(text.count(mark) > 1 and _GROUPED[mark].fullmatch(text) for text in marked[mark]):
            return _parser(other, mark)
    mark = "," if doubtful[","] else "."
    wholes = [abs(number) for text in texts if text.isdigit() and (number := parse_plain(text)) is not None]
    beside_hundreds = bool(wholes) and median(wholes) >= 100
    usual_decimal = mark == "." or sheet.decimal_comma
    if not doubtful[mark] or (usual_decimal and not beside_hundreds):
        return _parser(mark, "") if doubtful[mark] else parse_plain
    if not usual_decimal and beside_hundreds:
        return _parser(".", ",")
    value = doubtful[mark][0]
    column, code = next((c, i) for c in unpacked for i, text in enumerate(c.values) if text.strip() == value)
    raise InputError(
        f"{sheet.place_of(column, code)}: '{value}' could be {value.replace(mark, '')} or "
        f"{value.replace(mark, '.')}0. Save the file without thousands separators, or as a workbook."
    )


def _could_be_either(text: str, mark: str) -> bool:
    return text.count(",") + text.count(".") == 1 and bool(_GROUPED[mark].fullmatch(text))


def _is_decimal(text: str, mark: str) -> bool:
    last = max(text.rfind(","), text.rfind("."))
    return text[last] == mark and text.count(mark) == 1 and not _could_be_either(text, mark)


def numbers_of(values: Iterable[str], parse: Parser) -> Floats:
    """NaN for what is no number."""
    if isinstance(values, Packed) and (ready := values.numbers()) is not None:
        return ready
    return np.array([math.nan if (number := parse(text)) is None else number for text in values], dtype=float)
