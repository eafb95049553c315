"""Merges the spellings of each category."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from agreeport import limits
from agreeport.errors import InputError
from agreeport.notices import Notice, notice
from agreeport.ratings import MISSING
from agreeport.reading.order import split_numbered
from agreeport.reading.text import clean
from agreeport.reading.values import Key, Values

_ABBREVIATIONS: dict[Key, Key] = {"y": "yes", "n": "no"}


@dataclass(frozen=True)
class Categories:
    """`lookups[c][v]` is the place among `labels` of value v of column c, or MISSING."""

    labels: list[str]
    lookups: list[list[int]]
    missing: list[str]
    notices: list[Notice]


def find_categories(values: Values) -> Categories:
    spellings: dict[Key, list[str]] = {}
    keys: dict[str, Key | None] = {}
    for column in values.columns:
        for text in column.values[: 20 * limits.CATEGORIES + 1]:
            if text not in keys:
                keys[text] = key = None if values.is_missing(text) else values.key(text)
                if key is not None:
                    spellings.setdefault(key, []).append(text)
        if len(spellings) > limits.CATEGORIES or len(column.values) > 20 * limits.CATEGORIES:
            raise InputError(
                f"The column '{column.name}' of {values.sheet.source} has {max(len(column.values), len(spellings)):,} "
                f"different values, and the limit is {limits.CATEGORIES:,} categories. If it holds free text or "
                "identifiers, leave it out with --raters or --items; if measurements, use --scale interval.",
                option="raters",
                item=values.item,
            )
    for short, full in _short_forms(spellings).items():
        spellings[full] += spellings.pop(short)
    place = {text: index for index, texts in enumerate(spellings.values()) for text in texts}
    labels = [_label(key, texts, values) for key, texts in spellings.items()]
    merged = [texts for texts in spellings.values() if len(texts) > 1]
    missing = [text for text, key in keys.items() if key is None]
    notices = [notice("merged", spellings=merged)] if merged else []
    notices += [notice("missing", codes=sorted({clean(text) for text in missing}))] if missing else []
    lookups = [[place.get(text, MISSING) for text in column.values] for column in values.columns]
    return Categories(labels, lookups, missing, notices)


def _short_forms(spellings: dict[Key, list[str]]) -> dict[Key, Key]:
    """Y beside yes, and 2 beside `2=Mostly`."""
    if spellings.keys() <= {*_ABBREVIATIONS, *_ABBREVIATIONS.values()}:
        return {short: full for short, full in _ABBREVIATIONS.items() if short in spellings and full in spellings}
    numbered = [(found[0], key) for key in spellings if isinstance(key, str) and (found := split_numbered(key))]
    times = Counter(number for number, _ in numbered)
    return {number: key for number, key in numbered if number in spellings and times[number] == 1}


def _label(key: Key, texts: list[str], values: Values) -> str:
    """The commonest full spelling, so that the order of rows makes no difference."""
    if len(texts) == 1 and texts[0].isalnum() and texts[0].isascii():
        return texts[0]
    if isinstance(key, float):
        shortest = min((clean(text) for text in texts), key=lambda text: (len(text), text))
        return str(int(key)) if key.is_integer() and "." in shortest.replace(",", ".") else shortest
    full = [text for text in texts if values.key(text) == key]
    if len({clean(text) for text in full}) == 1:
        return clean(full[0])
    times: Counter[str] = Counter()
    for column in values.columns:
        for code, text in enumerate(column.values):
            if text in full:
                times[clean(text)] += int(np.count_nonzero(column.codes == code))
    return max(times, key=lambda text: (times[text], text))
