"""Designs that look alike in their headers and identifiers, and that only the ratings tell apart."""

from collections.abc import Sequence
from dataclasses import replace
from statistics import fmean

import numpy as np

from agreeport.core.ratings import MISSING, Factor, Ints, Ratings
from agreeport.messages.errors import InputError, as_argument, quoted
from agreeport.reading.likeness import likeness

_ITEMS, _RATERS = 20, 3  # enough to judge by


def cases_recur(items: Sequence[Ratings]) -> bool:
    """Whether an identifier names one case in every group, as in rounds, rather than starting anew, as at sites."""
    evidence = []
    for item in items[:_ITEMS]:
        if (recurring := item.cases.recurring) is None:
            continue
        order = np.argsort(recurring, kind="stable")
        again = np.flatnonzero(np.diff(recurring[order]) == 0)
        for rater in range(min(len(item.raters), _RATERS)):
            codes = _codes(item, rater)
            earlier, later = codes[order[again]], codes[order[again + 1]]
            both = (earlier != MISSING) & (later != MISSING)
            # Ratings that never vary match whichever cases they belong to.
            if both.any() and np.ptp(earlier[both]) and np.ptp(later[both]):
                evidence.append(_likeness(item, earlier, later) * int(both.sum()) ** 0.5)
    # By chance, each term is roughly standard normal.
    return bool(evidence) and fmean(evidence) > 2.5


def clustered_by_case(item: Ratings) -> Ratings:
    cases = item.cases
    assert cases.group is not None
    name = " and ".join(key.name for key in cases.keys if key.name != cases.group.name)
    codes = np.arange(cases.size) if cases.recurring is None else cases.recurring
    return replace(item, cases=replace(cases, cluster=Factor(name, (), codes), recurring=None))


def refuse_if_batches(items: Sequence[Ratings]) -> None:
    """Files were taken for raters. They may be batches instead, if their columns agree and the files do not."""
    if not 1 < len(items) <= _ITEMS or any(len(item.raters) < 2 for item in items):
        return
    first, second = items[:2]
    if first.scale.levels != second.scale.levels or first.cases.size != second.cases.size:
        return
    between = fmean(_likeness(item, _codes(item, 0), _codes(item, 1)) for item in (first, second))
    within = fmean(_likeness(first, _codes(first, rater), _codes(second, rater), second) for rater in (0, 1))
    if between < 0.3 and within > between + 0.2:
        columns = [item.name for item in items]
        raise InputError(
            f"The columns {quoted(columns)} agree with each other more than the files do. If the columns are raters "
            f"and the files hold different cases, give those different identifiers and add --raters "
            f"{as_argument(columns)}. If each file is one rater's, add --raters {as_argument(first.raters)}.",
            option="raters",
            choices=[*columns, *first.raters],
        )


def _codes(item: Ratings, rater: int) -> Ints:
    given = item.by_rater[rater]
    codes = np.full(item.cases.size, MISSING)
    codes[given.cases] = given.codes
    return codes


def _likeness(item: Ratings, first: Ints, second: Ints, second_item: Ratings | None = None) -> float:
    scores = [np.append(each.scale.scores, np.nan) for each in (item, second_item or item)]
    return likeness(first, second, scores[0][first], scores[1][second])
