"""What every statistic offers, and what is inferred from one."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from agreeport.core.ratings import Floats
from agreeport.stats.distributions import FURTHEST_Z
from agreeport.stats.patterns import Patterns


@dataclass(frozen=True)
class Inference:
    """`limit(z)` is the confidence limit at normal quantile z: the lower one for z < 0.

    Tests invert that function, so a test and its interval never contradict each other.
    """

    method: str
    se: float | None
    limit: Callable[[float], float]

    def z_at(self, value: float) -> float:
        """The normal quantile at which a limit reaches `value`."""
        low, high = -FURTHEST_Z, FURTHEST_Z
        for _ in range(44):
            middle = (low + high) / 2
            low, high = (middle, high) if self.limit(middle) < value else (low, middle)
        return (low + high) / 2


class Statistic(ABC):
    """A function of pattern frequencies, so that any statistic can be resampled."""

    bounds = (-1.0, 1.0)

    def __init__(self, patterns: Patterns) -> None:
        self.patterns = patterns

    @abstractmethod
    def at(self, freq: Floats) -> Floats:
        """The value for frequencies of shape (patterns,) or (draws, patterns); NaN where undefined."""

    @cached_property
    def value(self) -> float:
        return float(self.at(self.patterns.freq)) if self.patterns.size else math.nan

    def formula(self, method: str) -> Inference | None:
        """The interval in closed form, if there is one. `method` is auto, wald or small-sample."""
        return None

    def for_clusters(self, clusters: int) -> Inference | None:
        """An interval for when every resample of the clusters gives the same value."""
        return None

    def clip(self, limit: float) -> float:
        low, high = self.bounds
        # Uneven designs can put an estimate itself below −1, where no floor is known.
        return min(max(limit, low if self.value >= low else 2 * self.value - high), high)


def ratio(top: Floats, bottom: Floats) -> Floats:
    """Division that gives NaN, and no warning, where the divisor is not positive."""
    return top / np.where(bottom > 0, bottom, np.nan)


class Difference(Statistic):
    """One statistic less another, on the same rows."""

    bounds = (-2.0, 2.0)

    def __init__(self, first: Statistic, second: Statistic) -> None:
        super().__init__(first.patterns)
        self.first, self.second = first, second

    def at(self, freq: Floats) -> Floats:
        return self.first.at(freq) - self.second.at(freq)
