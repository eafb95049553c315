"""Decides an item's scale and codes its ratings: right, or refused with the fix."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from agreeport.core import limits
from agreeport.core.ratings import MISSING, Floats, Ints, Scale, Weighting
from agreeport.core.text import cell_text, clean, fold, natural, words
from agreeport.messages.errors import InputError, as_argument, quoted
from agreeport.messages.notices import Notice, notice
from agreeport.reading.categories import Categories, find_categories
from agreeport.reading.order import Order, even_steps, find_order
from agreeport.reading.sheet import recode
from agreeport.reading.values import Values
from agreeport.reading.vocabulary import CELLS
from agreeport.reading.weights import Matrix

_WIDEST_CODES = 20  # whole numbers that span more than this are measurements
_FEW_VALUES = 10


@dataclass(frozen=True)
class Told:
    """What the user said of an item's scale."""

    scale: str | None
    levels: Sequence[str]
    weights: Weighting | Matrix | None

    @property
    def named_weights(self) -> bool:
        return isinstance(self.weights, Weighting) and self.weights.name != "none"


@dataclass(frozen=True)
class Coded:
    scale: Scale
    codes: list[Ints]
    weighting: Weighting | None
    notices: list[Notice]


def code_item(values: Values, told: Told) -> Coded:
    measured = told.scale in ("interval", "ratio")
    if told.named_weights and told.scale not in (None, "ordinal"):
        message = f"--weights gives credit for near misses, so it needs --scale ordinal, not {told.scale}."
        raise InputError(message, option="weights", item=values.item)
    open_question = not (told.scale or told.levels or told.weights or values.declared.ordinal or values.declared.order)
    if ((measured and not told.levels) or open_question) and (coded := _measurements(values, told.scale)):
        return coded
    categories = find_categories(values)
    coded = _as_listed(values, categories, told) if told.levels else _as_found(values, categories, told)
    if measured:
        coded = replace(coded, scale=replace(coded.scale, kind=str(told.scale), levels=()))
        if not (np.diff(coded.scale.scores) > 0).all():
            raise InputError(f"For --scale {told.scale}, list --levels from lowest to highest.", option="levels")
    return coded


def _measurements(values: Values, kind: str | None) -> Coded | None:
    """None if the values are categories."""
    if kind is None and all(
        len(c.values) <= _FEW_VALUES and all(len(v) == 1 for v in c.values) for c in values.columns
    ):
        return None
    read = [values.numbers(column) for column in values.columns]
    every = np.concatenate([numbers for numbers, _ in read])
    every = np.sort(every[~np.isnan(every)])
    distinct = np.concatenate([every[:1], every[1:][every[1:] != every[:-1]]])
    texts = [column.values[code] for column, (_, unread) in zip(values.columns, read, strict=True) for code in unread]
    if len(distinct) <= len(set(texts)) and (kind is None or texts):
        return None
    if len(distinct):
        values.check_sentinels((distinct if len(distinct) < 9 else np.r_[distinct[:4], distinct[-4:]]).tolist())
    fractions = bool((distinct != np.floor(distinct)).any())
    if kind is None and not fractions and (distinct[-1] - distinct[0] <= _WIDEST_CODES or len(distinct) <= 2):
        return None
    if kind is None and len(values.declared.codes) >= len(distinct):
        return None
    if texts:
        fix = f"If it means no rating, add {values.missing_option(clean(texts[0]))}; if the ratings are categories, "
        values.refuse(clean(texts[0]), f"is no number, among measurements. {fix}add --scale nominal.", "missing")
    if len(distinct) and max(-distinct[0], distinct[-1]) > limits.MAGNITUDE:
        values.refuse(
            cell_text(float(distinct[abs(distinct).argmax()])), "is too large to be a measurement.", "missing"
        )
    if kind == "ratio" and len(distinct) and distinct[0] < 0:
        values.refuse(
            cell_text(float(distinct[0])), "is below zero, so this is no ratio scale. Use --scale interval.", "scale"
        )
    if kind is None and not fractions and len(distinct) <= _FEW_VALUES:
        _refuse_if_codes(values, distinct)
    codes = [
        recode(column.codes, np.where(np.isnan(numbers), MISSING, np.searchsorted(distinct, numbers)), len(distinct))
        for column, (numbers, _) in zip(values.columns, read, strict=True)
    ]
    found = notice("measurements", assumed=kind is None)
    return Coded(Scale(kind or "interval", (), distinct, True), codes, None, [found])


def _refuse_if_codes(values: Values, distinct: Floats) -> None:
    """A few much-repeated numbers, such as 101, 102 and 205, may be codes, however far apart."""
    if sum(int((column.codes != MISSING).sum()) for column in values.columns) >= 4 * len(distinct):
        raise InputError(
            f"The ratings{_of(values)} take only the values {', '.join(map(cell_text, distinct.tolist()))}. Are they "
            "codes, ranks or measurements? Add --scale nominal, ordinal or interval; or --missing for a stray code.",
            option="scale",
            item=values.item,
        )


def _of(values: Values) -> str:
    return f" in {values.sheet.source}" if values.item == "rating" else f" of '{values.item}' in {values.sheet.source}"


def _as_listed(values: Values, categories: Categories, told: Told) -> Coded:
    levels = [clean(level) for level in told.levels]
    limits.enforce(len(levels), limits.CATEGORIES, "--levels", "List fewer.", "levels")
    if len({values.typed_key(level) for level in levels}) < len(levels):
        raise InputError(f"--levels names a category twice: {quoted(levels, 12)}.", option="levels", item=values.item)
    places = _places(values, categories, levels, "--levels", "levels")
    kind = told.scale or ("nominal" if isinstance(told.weights, Matrix) else "ordinal")
    numbers = [key if isinstance(key := values.typed_key(level), float) else values.number(level) for level in levels]
    known = tuple(number for number in numbers if number is not None)
    order = Order(tuple(levels), "option", numbers=known if len(set(known)) == len(levels) else None)
    coded = _coded(values, categories, order, places, kind, told)
    blank = next((place for place, level in enumerate(levels) if fold(level) == "blank"), None)
    if blank is not None and blank not in places:
        for codes, column in zip(coded.codes, values.columns, strict=True):  # a tick or nothing
            codes[column.codes == MISSING] = blank
    return coded


def _places(values: Values, categories: Categories, levels: Sequence[str], where: str, option: str) -> list[int]:
    """The place of each category among `levels`."""
    index = {values.typed_key(level): place for place, level in enumerate(levels)}
    places = []
    for label in categories.labels:
        place = next((index[alias] for alias in values.aliases(label) if alias in index), None)
        if place is None:
            fix = f"Add it there, correct the file, or, if it means no rating, add {values.missing_option(label)}."
            values.refuse(label, f"is not in {where} ({quoted(levels, 12)}). {fix}", option, categories.labels)
        places.append(place)
    return places


def _as_found(values: Values, categories: Categories, told: Told) -> Coded:
    labels = categories.labels
    numbers = {label: number for label in labels if (number := values.number(label)) is not None}
    matrix = told.weights if isinstance(told.weights, Matrix) else None
    if matrix and matrix.labels:
        places = _places(values, categories, matrix.labels, f"the weights of {matrix.source}", "weights")
        if told.scale in (None, "nominal"):
            return _coded(values, categories, Order(matrix.labels, "weights"), places, "nominal", told)
    elif not (values.declared.order and values.declared.ordinal):
        values.check_doubtful_words(labels, categories.missing)
        values.check_sentinels(sorted(set(numbers.values())))
    order = find_order(labels, numbers, values.declared)
    ordinal = (
        told.scale not in (None, "nominal")
        or told.named_weights
        or (not told.scale and order is not None and order.inherent)
    )
    if order is None and len(labels) > 2:
        if ordinal or (matrix and not matrix.labels):
            raise InputError(
                f"The order of the ratings{_of(values)} is not known: {quoted(sorted(labels, key=natural), 12)}. "
                f"List them from lowest to highest, in the form --levels {as_argument(labels)}.",
                option="levels",
                item=values.item,
                choices=labels,
            )
        if not told.scale:
            _refuse_misspelling(values, labels)
    order = order or Order(values.declared.order or tuple(sorted(labels, key=_display_order)), "none")
    if ordinal and order.numbers:
        order = _with_unused_steps(values, order)
    elif not ordinal and not values.declared.order and len(order.levels) > len(labels):
        order = replace(order, levels=tuple(level for level in order.levels if level in labels))
    in_use = {values.key(label): label for label in labels}
    listed = {values.key(level): level for level in order.levels}
    if listed.keys() != in_use.keys():  # a file's own list may name a missing code, or lack a value
        listed = {
            key: level for key, level in (listed | in_use).items() if key in in_use or not values.is_missing(level)
        }
        order = replace(order, levels=tuple(listed.values()))
    index = {key: place for place, key in enumerate(listed)}
    return _coded(values, categories, order, [index[key] for key in in_use], "ordinal" if ordinal else "nominal", told)


def _display_order(label: str) -> tuple[bool, bool, list[tuple[int, str]]]:
    """For unordered categories: yes before no, and other at the end."""
    return fold(label) == "other", fold(label) not in ("yes", "y", "true", "present", "positive"), natural(label)


def _refuse_misspelling(values: Values, labels: Sequence[str]) -> None:
    """One slip, such as `modrate`, would otherwise turn a known ordinal scale into a nominal one."""
    if not 3 < len(labels) < 10:
        return
    for stray in labels:
        rest = [label for label in labels if label != stray]
        if (order := find_order(rest, {}, values.declared)) and order.source == "vocabulary":
            from difflib import get_close_matches

            known = [fold(level) for level in order.levels]
            if near := get_close_matches(fold(stray), known, 1, 0.74) or [
                each for each in known if each in words(stray)
            ]:
                fix = "Correct the file, or, if it is a category of its own, add --levels or --scale nominal."
                values.refuse(
                    stray,
                    f"is not on the scale of the other ratings, but is close to '{near[0]}'. {fix}",
                    "levels",
                    labels,
                )


def _with_unused_steps(values: Values, order: Order) -> Order:
    assert order.numbers is not None
    named = {code: label for label, code in values.declared.codes.items() if not values.is_missing(label)}
    reach = max(order.numbers) + 2
    named = {code: label for code, label in named.items() if code not in CELLS["sentinels"] or 0 < code < reach}
    named |= zip(order.numbers, order.levels, strict=True)
    ascending = sorted(named)
    step, points = even_steps(ascending) if ascending[-1] - ascending[0] < 1e9 else (1, 10**9)
    by_place = {round((number - ascending[0]) / step): named[number] for number in ascending}
    if points > max(_WIDEST_CODES + 1, 4 * len(named)) or points > limits.CATEGORIES or len(by_place) < len(named):
        raise InputError(
            f"The ratings{_of(values)} ({quoted(order.levels)}) would make an ordinal scale of {points:,} steps, "
            "most of them unused. List its steps with --levels, or use --scale interval.",
            option="levels",
            item=values.item,
            choices=order.levels,
        )
    numbers = tuple(round(ascending[0] + place * step, 6) for place in range(points))
    levels = tuple(by_place.get(place) or cell_text(number) for place, number in enumerate(numbers))
    return replace(order, levels=levels, numbers=numbers)


def _coded(values: Values, categories: Categories, order: Order, places: list[int], kind: str, told: Told) -> Coded:
    k = len(order.levels)
    numbers = order.numbers or [values.parse(level) for level in order.levels]
    numeric = len(numbers) == k and all(number is not None and abs(number) <= limits.MAGNITUDE for number in numbers)
    scores = np.array(numbers, dtype=float) if numeric else np.arange(1.0, k + 1)
    codes = [
        recode(column.codes, [MISSING if each == MISSING else places[each] for each in lookup], k)
        for column, lookup in zip(values.columns, categories.lookups, strict=True)
    ]
    weights = told.weights
    if isinstance(weights, Matrix):
        if not weights.labels and len(weights.credits) != k:
            raise InputError(f"The weights have {len(weights.credits)} rows, for {k} categories.", option="weights")
        everyone = replace(categories, labels=list(order.levels))
        where = f"the weights of {weights.source}"
        weights = weights.weighting(
            _places(values, everyone, weights.labels, where, "weights") if weights.labels else list(range(k))
        )
    assumed = not (told.scale or told.levels or told.weights)
    notices = [notice("scale", order=order.source, assumed=assumed), *categories.notices]
    return Coded(Scale(kind, order.levels, scores, numeric), codes, weights, notices)
