"""Merges the spellings of each category."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from agreeport.core import limits
from agreeport.core.ratings import MISSING
from agreeport.core.text import clean
from agreeport.messages.errors import InputError, quoted
from agreeport.messages.notices import Notice, notice
from agreeport.reading.values import Key, Values

_YES_AND_NO: tuple[tuple[Key, ...], ...] = (("yes", "y", "true", 1.0), ("no", "n", "false", 0.0))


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
    for short, full in _short_forms(spellings, values).items():
        spellings[full] += spellings.pop(short)
    place = {text: index for index, texts in enumerate(spellings.values()) for text in texts}
    labels = [_label(key, texts, values) for key, texts in spellings.items()]
    merged = [texts for texts in spellings.values() if len(texts) > 1]
    missing = [text for text, key in keys.items() if key is None]
    notices = [notice("merged", spellings=merged)] if merged else []
    notices += [notice("missing", codes=sorted({clean(text) for text in missing}))] if missing else []
    lookups = [[place.get(text, MISSING) for text in column.values] for column in values.columns]
    return Categories(labels, lookups, missing, notices)


def _short_forms(spellings: dict[Key, list[str]], values: Values) -> dict[Key, Key]:
    """Y or 1 beside yes; `mild.` beside mild; a bare 2 beside `2=Mostly`, or beside the file's label for 2."""
    if spellings.keys() <= {*_YES_AND_NO[0], *_YES_AND_NO[1]}:
        used = [[key for key in forms if key in spellings and not values.is_named(key)] for forms in _YES_AND_NO]
        return {key: forms[0] for forms in used for key in forms[1:]}
    numbered = [
        (number, key)
        for key, texts in spellings.items()
        if isinstance(key, str) and (number := values.number(texts[0])) is not None
    ]
    times = Counter(number for number, _ in numbered)
    for number, key in numbered:
        if times[number] > 1 and spellings[key][0] in values.declared.codes and not values.is_named(number):
            labels = quoted(spellings[other][0] for code, other in numbered if code == number)
            problem = f"shares the code {number:g} with another label ({labels}). Label the raters' columns alike, "
            values.refuse(spellings[key][0], problem + "or list the codes with --levels.", "levels")
    bare: dict[Key, Key] = {number: key for number, key in numbered if number in spellings and times[number] == 1}
    stripped = {key: key.strip('."') for key in spellings if isinstance(key, str) and not values.is_named(key)}
    return bare | {key: core for key, core in stripped.items() if core != key and core in spellings}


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
