"""The order of a scale, from its numbers, its labels or a known vocabulary. Never from the alphabet."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

from agreeport.core.text import fold, natural
from agreeport.reading.sheet import Declared
from agreeport.reading.vocabulary import ORDERED_STEMS, SCALES

_ROMAN = ("0", "I", "II", "III", "IV", "V", "VI", "VII", "VIII", "IX", "X", "XI", "XII")
_NUMBER_FIRST = re.compile(r"\(?([+-]?[0-9]+)\s*[=.:)\-–]\s*([^\W\d].*)")
_NUMBER_LAST = re.compile(r"(.*\S)\s*\(([+-]?[0-9]+)\)")
_STEM = re.compile(r"(.*?[^\W\d][ _-]?)([0-9]{1,3})|(.*?\w[ _-])([IVX]+)", re.IGNORECASE)
_FINEST_STEP = 10**6


@dataclass(frozen=True)
class Order:
    """Levels from lowest to highest, unused steps included.

    `inherent` says that the labels themselves mean an order, so the scale is ordinal without being told.
    `numbers` is set where the levels stand for numbers.
    """

    levels: tuple[str, ...]
    source: str
    inherent: bool = False
    numbers: tuple[float, ...] | None = None


@lru_cache(maxsize=1024)
def split_numbered(label: str) -> tuple[float, str] | None:
    """The number and the words of a label such as `2=Mostly` or `Mostly (2)`."""
    if found := _NUMBER_FIRST.fullmatch(label):
        return float(found[1]), found[2]
    found = _NUMBER_LAST.fullmatch(label)
    return (float(found[2]), found[1]) if found else None


def find_order(labels: Sequence[str], numbers: Mapping[str, float], declared: Declared) -> Order | None:
    """`numbers` holds what each label stands for, where it stands for a number."""
    listed = {fold(level) for level in declared.order}
    in_file = bool(listed) and all(fold(label) in listed for label in labels)
    if in_file and declared.ordinal:
        return Order(declared.order, "file", True)
    if labels and all(label in numbers for label in labels) and len({numbers[each] for each in labels}) == len(labels):
        ranked = sorted(labels, key=numbers.__getitem__)
        named = _from_vocabulary([found[1] if (found := split_numbered(each)) else each for each in ranked], True)
        source = "file" if declared.codes else "numbers"
        return Order(tuple(ranked), source, declared.ordinal or bool(named), tuple(numbers[each] for each in ranked))
    found_order = _from_stem(labels) or _from_vocabulary(labels)
    # A table's rows may have been sorted by a program, which tells nothing.
    if (
        not found_order
        and in_file
        and list(declared.order) not in (sorted(declared.order), sorted(declared.order, key=natural))
    ):
        return Order(declared.order, "table")
    return found_order


def _from_vocabulary(labels: Sequence[str], ranked: bool = False) -> Order | None:
    if not labels or labels[0][:1].isdigit():
        return None
    by_word = {fold(label).replace("_", " ").replace("-", " "): label for label in labels}
    best: list[str] | None = None
    for scale in SCALES:
        if len(by_word) < 2 or not by_word.keys() <= scale.keys():
            continue
        used = {scale[word]: label for word, label in by_word.items()}
        if len(used) < len(labels) or (ranked and list(used) not in (sorted(used), sorted(used, reverse=True))):
            continue
        names = {step: word for word, step in reversed(scale.items())}
        style = str.upper if labels[0].isupper() else str.capitalize if labels[0][0].isupper() else str
        steps = range(min(used), max(used) + 1) if len(used) > 2 else sorted(used)
        levels = [used.get(step) or style(names[step]) for step in steps]
        best = levels if best is None or len(levels) < len(best) else best
    return Order(tuple(best), "vocabulary", len(labels) > 2) if best else None


def _from_stem(labels: Sequence[str]) -> Order | None:
    by_number, stems, roman = {}, {}, False
    for label in labels:
        found = _STEM.fullmatch(label)
        numeral = found and (found[2] or found[4].upper())
        if not found or not numeral or not (numeral.isdigit() or numeral in _ROMAN):
            return None
        stem, roman = found[1] or found[3], roman or not numeral.isdigit()
        stems[fold(stem).strip(" _-")] = stem
        by_number[int(numeral) if numeral.isdigit() else _ROMAN.index(numeral)] = label
    if len(stems) != 1 or len(by_number) < len(labels) or max(by_number) - min(by_number) > len(labels) + 10:
        return None
    ((key, stem),) = stems.items()
    levels = [
        by_number.get(number) or f"{stem}{_ROMAN[number] if roman and number < len(_ROMAN) else number}"
        for number in range(min(by_number), max(by_number) + 1)
    ]
    return Order(tuple(levels), "labels", key in ORDERED_STEMS)


def even_steps(numbers: Sequence[float]) -> tuple[float, int]:
    """The step of the evenly spaced scale that holds these ascending numbers, and how many points it has."""
    units = [round((number - numbers[0]) * _FINEST_STEP) for number in numbers]
    step = math.gcd(*units) or _FINEST_STEP
    if step < 5 * _FINEST_STEP and step % _FINEST_STEP == 0:
        step = _FINEST_STEP  # 1, 3, 5 are points of a 5-point scale; 0, 25, 50 are neighbours
    return step / _FINEST_STEP, units[-1] // step + 1
