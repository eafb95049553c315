"""How many cases to rate, from a pilot study or from expected values."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from agreeport.analysis.catalogue import statistic_id
from agreeport.analysis.summary import SCHEMA, Estimate, Item, Summary
from agreeport.core.ratings import Weighting
from agreeport.core.records import to_plain
from agreeport.messages.errors import InputError
from agreeport.stats import sample_size
from agreeport.stats.distributions import normal_quantile, two_sided_z
from agreeport.stats.sample_size import Precision
from agreeport.study.options import DEFAULTS, Options
from agreeport.version import VERSION

_USUAL_POWER = 0.80


@dataclass(frozen=True)
class SamplePlan:
    """`goal` is width or power when `n` was solved for, and fixed when the user gave it."""

    n: int
    goal: str
    basis: str
    expected: Estimate
    confidence: float
    half_width: float
    n_raters: int = 2
    rates: tuple[float, ...] = ()
    null: float | None = None
    power: float | None = None
    one_sided: bool = False
    clusters: int | None = None
    item: str | None = None
    curve: tuple[tuple[float, ...], ...] = ()
    version: str = VERSION

    def to_dict(self) -> dict[str, Any]:
        return {"schema": SCHEMA, **to_plain(self)}


def plan_from_pilot(pilot: Summary, options: Options) -> SamplePlan:
    """With many items, the one that needs the most cases decides."""
    for name in ("kappa", "icc", "null", "power"):
        if getattr(options, name) is not None:
            raise InputError("plan_with_pilot", option=name)
    if options.n_raters != DEFAULTS.n_raters:
        raise InputError("plan_pilot_raters", option="n_raters")
    candidates = [found for item in pilot.items if (found := _pilot_precision(item, options))]
    if not candidates:
        raise InputError("plan_pilot_flat", option="kappa")
    precision, estimate, item = max(candidates, key=lambda candidate: candidate[0].unit_variance)
    plan = _for_width(precision, "pilot", estimate, options)
    clusters = math.ceil(plan.n * item.n_clusters / item.n_cases) if item.n_clusters else None
    return replace(
        plan, n_raters=item.ratings_per_case[-1], clusters=clusters, item=item.name if len(pilot.items) > 1 else None
    )


def _pilot_precision(item: Item, options: Options) -> tuple[Precision, Estimate, Item] | None:
    asked = () if options.primary else item.requested or [each for each in options.statistics if each in item.beside]
    estimate = item.estimates[asked[0]] if asked else item.lead
    if estimate.se:
        return Precision(estimate.n * estimate.se**2), estimate, item
    if not estimate.id.startswith("icc") or estimate.estimate is None or not 0 <= estimate.estimate < 1:
        return None
    k, icc = item.ratings_per_case[-1], estimate.estimate
    if estimate.id.endswith("_1"):
        return sample_size.icc_precision(icc, k), estimate, item
    # The mean of k ratings: Bonett's variance, carried through the Spearman–Brown formula.
    single = icc / (k - (k - 1) * icc)
    precision = sample_size.icc_precision(single, k)
    slope = k / (1 + (k - 1) * single) ** 2
    return replace(precision, unit_variance=precision.unit_variance * slope**2), estimate, item


def plan_from_expectation(options: Options, weighting: Weighting | None) -> SamplePlan:
    if (options.kappa is None) == (options.icc is None):
        raise InputError("plan_basis", option="kappa")
    for name in ("primary", "statistics", "cluster"):
        if getattr(options, name):
            raise InputError("plan_needs_pilot", option=name)
    if options.icc is not None:
        if options.null is not None or options.power is not None:
            raise InputError("plan_icc_power", option="null")
        expected = Estimate("icc", "icc", None, 0, options.icc)
        plan = _for_width(sample_size.icc_precision(options.icc, options.n_raters), "icc", expected, options)
        return replace(plan, n_raters=options.n_raters)

    assert options.kappa is not None
    if options.n_raters != 2:
        raise InputError("plan_kappa_raters", option="n_raters")
    rates = _rates(options.rates)
    weighting = weighting if len(rates) > 2 and weighting and weighting.name != "none" else None
    weights = weighting.name if weighting else None
    expected = Estimate(statistic_id("kappa", weights), "kappa", weights, 0, options.kappa)
    precision = sample_size.kappa_precision(options.kappa, rates, weighting)
    if options.null is None and options.power is None:
        return replace(_for_width(precision, "kappa", expected, options), rates=rates)

    if options.null is None or options.null >= options.kappa:
        raise InputError("plan_null", option="null")
    if options.half_width is not None or None not in (options.cases, options.power):
        raise InputError("plan_one_goal", option="half_width")
    null, gap = sample_size.kappa_precision(options.null, rates, weighting), options.kappa - options.null
    z = normal_quantile(options.confidence) if options.one_sided else two_sided_z(options.confidence)
    power = options.power or _USUAL_POWER
    n = options.cases or sample_size.cases_for_power(precision, null, gap, z, power)
    return replace(
        _for_width(precision, "kappa", expected, replace(options, cases=n)),
        goal="fixed" if options.cases else "power",
        rates=rates,
        null=options.null,
        power=sample_size.power_of(precision, null, gap, z, n) if options.cases else power,
        one_sided=options.one_sided,
    )


def _rates(given: tuple[float, ...]) -> tuple[float, ...]:
    rates = (given[0], 1 - given[0]) if len(given) == 1 and given[0] < 1 else given
    if len(rates) < 2 or abs(sum(rates) - 1) > 0.021:
        raise InputError("plan_rates", option="rates")
    return tuple(rate / sum(rates) for rate in rates)


def _for_width(precision: Precision, basis: str, expected: Estimate, options: Options) -> SamplePlan:
    if (options.half_width is None) == (options.cases is None):
        raise InputError("plan_goal", option="half_width")
    z = two_sided_z(options.confidence)
    n = options.cases or precision.cases(options.half_width or 0, z)
    if n <= precision.offset:
        raise InputError("plan_few_cases", option="cases", count=n)
    sizes = np.unique(np.linspace(max(n / 4, precision.offset + 3), max(n * 2.5, 20), 60).round()).tolist()
    curve = (tuple(sizes), tuple(precision.half_width(size, z) for size in sizes))
    half_width = options.half_width or precision.half_width(n, z)
    goal = "fixed" if options.cases else "width"
    return SamplePlan(n, goal, basis, expected, options.confidence, half_width, curve=curve)
