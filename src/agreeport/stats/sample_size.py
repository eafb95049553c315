"""How precision and power depend on the number of cases."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from agreeport.core.ratings import Weighting
from agreeport.stats.chance import ChanceCorrected
from agreeport.stats.distances import weighted_distance
from agreeport.stats.distributions import normal_area, normal_quantile
from agreeport.stats.patterns import Patterns


@dataclass(frozen=True)
class Precision:
    """An estimate whose variance on n cases is `unit_variance / (n − offset)`."""

    unit_variance: float
    offset: float = 0.0

    def cases(self, half_width: float, z: float) -> int:
        return max(2, math.ceil(self.unit_variance * (z / half_width) ** 2 + self.offset - 1e-9))

    def half_width(self, cases: float, z: float) -> float:
        return z * math.sqrt(self.unit_variance / (cases - self.offset))


def kappa_precision(kappa: float, rates: Sequence[float], weighting: Weighting | None = None) -> Precision:
    """For two raters with equal margins who agree outright with chance `kappa`, and otherwise guess.

    With two categories this is Cantor's (1996) Q.
    """
    shares = np.array(rates)
    table = kappa * np.diag(shares) + (1 - kappa) * np.outer(shares, shares)
    scale = 1e6
    statistic = ChanceCorrected(
        Patterns.from_table(table * scale), weighted_distance(weighting, len(rates)), "by_rater"
    )
    return Precision(statistic.se**2 * scale)


def icc_precision(icc: float, raters: int) -> Precision:
    """Bonett's (2002) approximation, with his correction for two raters and a high ICC."""
    variance = 2 * (1 - icc) ** 2 * (1 + (raters - 1) * icc) ** 2 / (raters * (raters - 1))
    return Precision(variance, 1 + (5 * icc if raters == 2 and icc >= 0.7 else 0))


def cases_for_power(expected: Precision, null: Precision, gap: float, z: float, power: float) -> int:
    spread = z * math.sqrt(null.unit_variance) + normal_quantile(power) * math.sqrt(expected.unit_variance)
    return max(2, math.ceil((spread / gap) ** 2))


def power_of(expected: Precision, null: Precision, gap: float, z: float, cases: int) -> float:
    return normal_area((abs(gap) * math.sqrt(cases) - z * math.sqrt(null.unit_variance)) / expected.unit_variance**0.5)
