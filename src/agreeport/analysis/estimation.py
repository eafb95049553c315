"""From one item's patterns to an Estimate with its interval and labels."""

import math
from dataclasses import dataclass, replace

import numpy as np

from agreeport.analysis.catalogue import FAMILIES, IDS, weighting_named
from agreeport.analysis.summary import Estimate
from agreeport.analysis.verbal_labels import SCALES
from agreeport.core.ratings import MISSING, Ratings
from agreeport.stats.bootstrap import Resampler, bootstrap
from agreeport.stats.chance import ChanceCorrected
from agreeport.stats.distributions import two_sided_z
from agreeport.stats.patterns import Patterns, tally
from agreeport.stats.statistic import Inference, Statistic
from agreeport.study.options import Options


@dataclass(frozen=True)
class Fit:
    estimate: Estimate
    statistic: Statistic
    inference: Inference | None


def cases_used(patterns: Patterns, uses: str) -> Patterns:
    """The patterns that count for a family of statistics. Two raters always use complete pairs."""
    if patterns.complete:
        return patterns
    counts = patterns.counts
    if uses == "complete" or patterns.n_raters == 2:
        return patterns.where(counts == patterns.n_raters)
    if uses != "balanced":
        return patterns.where(counts >= (1 if uses == "rated" else 2))
    # A one-way model needs the same number of ratings for each case, from any raters.
    if mostly_complete(patterns):
        return cases_used(patterns, "complete")
    usual = 2 + int(tally(counts.astype(np.intp), patterns.freq, patterns.n_raters + 1)[2:].argmax())
    kept = patterns.where(counts == usual)
    return replace(kept, rater=np.tile(np.arange(usual), kept.size), n_raters=usual)


def mostly_complete(patterns: Patterns) -> bool:
    complete = patterns.freq @ (patterns.counts == patterns.n_raters)
    return bool(complete >= 3 and complete >= patterns.freq @ (patterns.counts > 1) / 2)


class Estimator:
    """Estimates any statistic for an item, or for a part of it, under the user's options."""

    def __init__(self, ratings: Ratings, options: Options) -> None:
        self.ratings, self.options = ratings, options
        self._z = two_sided_z(options.confidence)

    def statistic(self, name: str, patterns: Patterns) -> Statistic:
        family, weights = IDS[name]
        used = cases_used(patterns, FAMILIES[family].uses)
        return FAMILIES[family].build(used, self.ratings.scale, weighting_named(weights, self.ratings))

    def fit(self, name: str, patterns: Patterns) -> Fit:
        return self.fit_statistic(name, self.statistic(name, patterns))

    def fit_statistic(self, name: str, statistic: Statistic) -> Fit:
        family, weights = IDS.get(name, (name, None))
        patterns = statistic.patterns
        n = round(patterns.n)
        if (n if patterns.complete else patterns.freq @ (patterns.counts > 1)) < 2:
            return Fit(Estimate(name, family, weights, n, undefined="too_few_cases"), statistic, None)
        value, (po, pe) = statistic.value, _agreements(statistic, family)
        if not math.isfinite(value):
            reason = "one_category" if (patterns.code == patterns.code[0]).all() else "no_variation"
            return Fit(Estimate(name, family, weights, n, po=po, pe=pe, undefined=reason), statistic, None)

        value = 0.0 if abs(value) < 1e-14 else value
        inference = self.infer(statistic)
        low = high = None
        if inference:
            low = min(statistic.clip(inference.limit(-self._z)), value)
            high = max(statistic.clip(inference.limit(self._z)), value)
            if not 1e-12 * abs(value) < high - low < math.inf:
                inference = low = high = None
        benchmarks = self._benchmarks(family)
        labels = [SCALES[benchmarks].label(x) if benchmarks and x is not None else None for x in (value, low, high)]
        se, method = (inference.se, inference.method) if inference else (None, None)
        estimate = Estimate(name, family, weights, n, value, se, low, high, method, po, pe, benchmarks, *labels)
        return Fit(estimate, statistic, inference)

    def infer(self, statistic: Statistic) -> Inference | None:
        method = self.options.ci
        if self.ratings.cases.cluster:
            resampler = self.resampler(statistic.patterns)
            return _clustered(statistic, resampler)
        if method != "bootstrap" and (formula := statistic.formula(method)):
            return formula
        return bootstrap(statistic, self.resampler(statistic.patterns)) or statistic.formula("small-sample")

    def resampler(self, patterns: Patterns) -> Resampler:
        clusters = patterns.tags[0] if self.ratings.cases.cluster else None
        assert clusters is None or MISSING not in clusters
        return Resampler(patterns, self.options.draws, self.options.seed, clusters)

    def _benchmarks(self, family: str) -> str | None:
        usual = FAMILIES[family].benchmarks if family in FAMILIES else None
        chosen = usual and (self.options.benchmarks or usual)
        return None if chosen == "none" else chosen


def _clustered(statistic: Statistic, resampler: Resampler) -> Inference | None:
    """The cluster bootstrap, never narrower than the interval for independent cases."""
    drawn = bootstrap(statistic, resampler)
    if drawn is None:
        return statistic.for_clusters(resampler.units) if resampler.units > 1 else None
    independent = statistic.formula("small-sample")
    if independent is None:
        return drawn
    return replace(drawn, limit=lambda z: (min if z < 0 else max)(drawn.limit(z), independent.limit(z)))


def _agreements(statistic: Statistic, family: str) -> tuple[float | None, float | None]:
    """Observed and chance agreement, where the distance runs from 0 to 1."""
    if not isinstance(statistic, ChanceCorrected) or (family.startswith("alpha") and family != "alpha_nominal"):
        return None, None
    return 1 - statistic.parts.mean_observed, 1 - statistic.parts.mean_expected
