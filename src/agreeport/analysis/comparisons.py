"""Whether agreement differs: between groups of cases, or between raters held against a reference."""

from itertools import combinations
from typing import Any

import numpy as np

from agreeport.analysis.description import exact_agreement
from agreeport.analysis.estimation import Estimator
from agreeport.analysis.summary import Comparison, Row
from agreeport.core import limits
from agreeport.core.progress import tracked
from agreeport.messages.errors import InputError
from agreeport.stats.bootstrap import Resampler
from agreeport.stats.hypotheses import Test, differs_from_zero, equal_in_groups, wald_test
from agreeport.stats.patterns import Patterns
from agreeport.stats.statistic import Difference


def by_group(estimator: Estimator, patterns: Patterns, name: str) -> tuple[tuple[Row, ...], Test | None]:
    cases = estimator.ratings.cases
    assert cases.group is not None
    fits = [estimator.fit(name, patterns.where(patterns.tags[-1] == code)) for code in range(len(cases.group.labels))]
    rows = tuple(
        Row((label,), fit.estimate, exact_agreement(fit.statistic.patterns))
        for label, fit in zip(cases.group.labels, fits, strict=True)
    )
    tested = [(code, fit.inference, fit.statistic.value) for code, fit in enumerate(fits) if fit.inference]
    if len(tested) < 2:
        return rows, None
    codes, inferences, values = zip(*tested, strict=True)
    if _units_span_groups(patterns):
        return rows, _dependent_groups(estimator, patterns, name, codes)
    return rows, equal_in_groups(inferences, values)


def _units_span_groups(patterns: Patterns) -> bool:
    if len(patterns.tags) < 2:
        return False
    units, groups = patterns.tags
    return len(np.unique(units * (groups.max() + 2) + groups)) > len(np.unique(units))


def _dependent_groups(estimator: Estimator, patterns: Patterns, name: str, codes: tuple[int, ...]) -> Test | None:
    """The groups share cases or clusters, so their covariance comes from resampling those."""
    whole = estimator.statistic(name, patterns)
    units, groups = whole.patterns.tags
    resampler = Resampler(whole.patterns, estimator.options.draws, estimator.options.seed, units)

    def in_groups(freq: Any) -> Any:
        return np.stack([whole.at(freq * (groups == code)) for code in codes], -1)

    draws = resampler.replicates(in_groups)
    draws = draws[np.isfinite(draws).all(1)]
    values = in_groups(whole.patterns.freq)
    if len(draws) < 50 or not np.isfinite(values).all():
        return None
    test = wald_test(np.diff(values), np.atleast_2d(np.cov(np.diff(draws).T)))
    return test if test.df else None


def against_reference(estimator: Estimator, patterns: Patterns, name: str, alone: bool) -> dict[str, Any]:
    raters, typed = estimator.ratings.raters, estimator.options.reference or ""
    keys = [rater.casefold() for rater in raters]
    if typed.casefold() not in keys:
        raise InputError("unknown_reference", option="reference", typed=typed, known=raters)
    if len(raters) < 3:
        if not alone:
            return {}
        raise InputError("reference_needs_panel", option="reference")
    limits.enforce(len(raters), limits.COMPARED_RATERS, "too_many_compared", option="raters")
    reference = keys.index(typed.casefold())
    others = [index for index in range(len(raters)) if index != reference]

    rows = []
    for other in others:
        fit = estimator.fit(name, patterns.of_raters([other, reference]))
        rows.append(Row((raters[other], raters[reference]), fit.estimate, exact_agreement(fit.statistic.patterns)))
    found = []
    for a, b in tracked(list(combinations(others, 2)), "comparisons"):
        shared = patterns.where(patterns.of_raters([a, b, reference]).counts == 3)
        first, second = (estimator.fit(name, shared.of_raters([each, reference])) for each in (a, b))
        gap = estimator.fit_statistic("difference", Difference(first.statistic, second.statistic))
        test = differs_from_zero(gap.inference) if gap.inference else None
        found.append(Comparison((raters[a], raters[b]), first.estimate, second.estimate, gap.estimate, test))
    return {"against_reference": tuple(rows), "comparisons": tuple(found)}
