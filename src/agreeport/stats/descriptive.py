"""Coefficients outside the chance-corrected family, and Light's mean of kappas."""

import math
from itertools import combinations

import numpy as np

from agreeport.core.ratings import Floats
from agreeport.stats.chance import ChanceCorrected
from agreeport.stats.distances import Distance, midranks
from agreeport.stats.patterns import Patterns, tally
from agreeport.stats.ratio_intervals import Parts, RatioStatistic
from agreeport.stats.statistic import Statistic, ratio


def _margins(patterns: Patterns, freq: Floats) -> list[Floats]:
    """Each rater's share in each category, for complete patterns."""
    shares = ratio(freq, freq.sum(-1, keepdims=True))
    return [tally(codes, shares, patterns.n_codes) for codes in patterns.grid.T]


class LightKappa(RatioStatistic):
    """The mean of Cohen's kappa over the pairs of raters for whom it is defined."""

    def __init__(self, patterns: Patterns, distance: Distance) -> None:
        super().__init__(patterns)
        self._pairs = []
        for raters in combinations(range(patterns.n_raters), 2):
            pair = patterns.of_raters(raters)
            rows = pair.counts == 2
            kappa = ChanceCorrected(pair.where(rows), distance, "by_rater")
            if math.isfinite(kappa.value):
                self._pairs.append((rows, kappa))

    def at(self, freq: Floats) -> Floats:
        kappas = np.array([kappa.at(freq[..., rows]) for rows, kappa in self._pairs])
        return ratio(np.nansum(kappas, 0), np.isfinite(kappas).sum(0))

    def linearise(self) -> Parts:
        observed, expected = np.zeros((2, self.patterns.size))
        if not self._pairs:
            return Parts(observed, expected, 0.0, 0.0)
        mean = sum(1 - kappa.value for _, kappa in self._pairs) / len(self._pairs)
        for rows, kappa in self._pairs:
            scale = self.patterns.n / kappa.patterns.n / kappa.parts.mean_expected / len(self._pairs)
            observed[rows] += scale * kappa.parts.observed
            expected[rows] += scale * kappa.parts.expected * ((1 - kappa.value) / mean if mean else 1)
        return Parts(observed, expected, mean, 1.0)

    def chance_disagreement(self) -> tuple[float, float]:
        typical = [np.divide(kappa.chance_disagreement(), kappa.parts.mean_expected) for _, kappa in self._pairs]
        size, company = 1 + (np.mean(typical, 0) - 1) * 2 / self.patterns.n_raters
        return float(size), float(company)


class SpecificAgreement(RatioStatistic):
    """The chance that a second rater also chooses code 1, given that one did."""

    bounds = (0.0, 1.0)

    def __init__(self, patterns: Patterns) -> None:
        super().__init__(patterns)
        uses = tally(patterns.row, patterns.code.astype(float), patterns.size)
        self._unmatched, self._chances = uses * (patterns.counts - uses), uses * (patterns.counts - 1)

    def at(self, freq: Floats) -> Floats:
        return 1 - ratio(freq @ self._unmatched, freq @ self._chances)

    def linearise(self) -> Parts:
        shares = self.patterns.freq / self.patterns.n
        return Parts(self._unmatched, self._chances, float(shares @ self._unmatched), float(shares @ self._chances))

    def chance_disagreement(self) -> tuple[float, float]:
        others = float(self.patterns.freq @ self.patterns.counts) / self.patterns.n - 1
        return others, others


class MaximumKappa(Statistic):
    """The highest kappa that two raters' margins allow (Cohen, 1960)."""

    bounds = (0.0, 1.0)

    def at(self, freq: Floats) -> Floats:
        first, second = _margins(self.patterns, freq)
        chance = (first * (second.sum(-1, keepdims=True) - second)).sum(-1)
        return 1 - ratio(abs(first - second).sum(-1) / 2, chance)


class BangdiwalaB(Statistic):
    bounds = (0.0, 1.0)

    def at(self, freq: Floats) -> Floats:
        first, second = _margins(self.patterns, freq)
        codes, other = self.patterns.grid.T
        agreed = tally(codes, ratio(freq * (codes == other), freq.sum(-1, keepdims=True)), self.patterns.n_codes)
        return ratio((agreed**2).sum(-1), (first * second).sum(-1))


class KendallW(Statistic):
    """Concordance of ranks, corrected for ties, on complete patterns."""

    bounds = (0.0, 1.0)

    def at(self, freq: Floats) -> Floats:
        shares = ratio(freq, freq.sum(-1, keepdims=True))
        rank_sums, own_variance = np.zeros(freq.shape), np.zeros(freq.shape[:-1])
        for codes in self.patterns.grid.T:
            ranks = midranks(tally(codes, shares, self.patterns.n_codes))[..., codes] - 0.5
            rank_sums += ranks
            own_variance += (shares * ranks**2).sum(-1)
        return ratio((shares * rank_sums**2).sum(-1), self.patterns.n_raters * own_variance * (own_variance > 1e-20))
