"""Intervals for a coefficient of the form 1 − mean(observed) / mean(expected). See docs/formulas.md."""

import math
from abc import abstractmethod
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from agreeport.core.ratings import Floats
from agreeport.stats.distributions import t_quantile
from agreeport.stats.patterns import tally
from agreeport.stats.statistic import Inference, Statistic

WALD_CASES = 50
WALD_DISAGREEMENTS = 10
WALD_OTHER_AGREEMENTS = 3  # outside the commonest category; with fewer, the standard error is far too small


@dataclass(frozen=True)
class Parts:
    """Each pattern's share of the observed and of the expected disagreement.

    With r = 1 − coefficient, a case moves the coefficient by −(observed − r · expected) / mean(expected).
    """

    observed: Floats
    expected: Floats
    mean_observed: float
    mean_expected: float


class RatioStatistic(Statistic):
    continuous = False
    lost_cases = 1  # the variance divides by n − 1, as in Gwet (2014)

    @abstractmethod
    def linearise(self) -> Parts: ...

    @abstractmethod
    def chance_disagreement(self) -> tuple[float, float]:
        """The `observed` and `expected` parts of a typical disagreement that arises by chance."""

    @cached_property
    def parts(self) -> Parts:
        return self.linearise()

    @cached_property
    def value(self) -> float:
        if not self.patterns.size or not self.parts.mean_expected > 0:
            return math.nan
        return 1 - self.parts.mean_observed / self.parts.mean_expected

    @cached_property
    def influence(self) -> Floats:
        parts = self.parts
        return ((1 - self.value) * parts.expected - parts.observed) / parts.mean_expected

    @cached_property
    def se(self) -> float:
        spread = math.sqrt(self.patterns.freq @ self.influence**2 / self.patterns.n)
        return spread / math.sqrt(self.patterns.n - self.lost_cases) if spread > 1e-12 else 0.0

    def formula(self, method: str) -> Inference | None:
        if self.se > 0 and (method == "wald" or (method == "auto" and self._wald_holds())):
            return Inference("wald", self.se, lambda z: self.value + z * self.se)
        if self.continuous:
            return self._on_log_scale()
        return self._score(self.patterns.n)

    def for_clusters(self, clusters: int) -> Inference | None:
        return None if self.continuous else self._score(clusters)

    def _wald_holds(self) -> bool:
        patterns = self.patterns
        if self.continuous or patterns.n_raters > 2 or not patterns.complete:
            return False
        differ = self.parts.observed > 0
        if patterns.n < WALD_CASES or patterns.count(differ) < WALD_DISAGREEMENTS:
            return False
        agreed = tally(patterns.code[:: patterns.n_raters], patterns.freq * ~differ, patterns.n_codes)
        return bool(agreed.sum() - agreed.max() >= WALD_OTHER_AGREEMENTS)

    def _score(self, n: float) -> Inference:
        """Every r that a z test accepts when the variance is taken at r, as in Wilson's interval."""
        parts, shares = self.parts, self.patterns.freq / self.patterns.n
        observed, expected = parts.mean_observed, parts.mean_expected
        size, company = self.chance_disagreement()
        # One case rated by chance shows what a disagreement looks like when few or none were seen.
        extra = expected / n
        size = (float(shares @ parts.observed**2) + extra * size) / (observed + extra)
        company = (float(shares @ (parts.observed * parts.expected)) + extra * company) / (observed + extra)
        curvature = float(shares @ parts.expected**2) - 2 * expected * company

        others = max(self.patterns.total(self.patterns.counts) / self.patterns.n - 1, 1)

        def limit(z: float) -> float:
            q = z * z / (n - self.lost_cases)
            a, b, c = expected**2 - q * curvature, expected * (2 * observed + q * size), observed**2
            far = b + math.sqrt(max(b * b - 4 * a * c, 0))
            if z >= 0:
                return max(1 - 2 * c / far if far else 1.0, self.value)
            # Where a category is rare the variance vanishes just below the estimate, yet the share of
            # cases that the sample may have missed could still all be disagreements.
            missed = (1 - self.value) * q / (1 + q) / others
            return min(1 - far / (2 * a), self.value - missed) if a > 0 else -math.inf

        return Inference("score", self.se, limit)

    def _on_log_scale(self) -> Inference | None:
        """For measurements, whose error variance is a scale: Fisher's z, with a t quantile."""
        n = self.patterns.n
        m = float(self.patterns.freq @ self.patterns.counts) / n
        odds = (1 + (m - 1) * self.value) / (1 - self.value) if self.se else 0.0
        if odds <= 0 or n < 4:
            return None
        spread = self.se * m / ((1 - self.value) * (1 + (m - 1) * self.value)) * math.sqrt(n * (n - 1)) / (n - 2)

        def limit(z: float) -> float:
            moved = odds * float(np.exp(min(t_quantile(z, n - 1) * spread, 200)))
            return (moved - 1) / (moved + m - 1)

        return Inference("fisher-z", self.se, limit)
