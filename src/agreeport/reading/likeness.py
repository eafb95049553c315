"""A rough measure of whether two runs of ratings go together, for recognising a design. It is never reported."""

import numpy as np

from agreeport.core import limits
from agreeport.core.ratings import MISSING, Floats, Ints


def likeness(first: Ints, second: Ints, first_numbers: Floats, second_numbers: Floats) -> float:
    """Near 0 by chance and 1 for a copy, judged on the codes and on the numbers that they stand for."""
    return max(_kappa(first, second), _concordance(first_numbers, second_numbers))


def _kappa(first: Ints, second: Ints) -> float:
    both = (first != MISSING) & (second != MISSING)
    first, second, size = first[both], second[both], int(max(first.max(), second.max())) + 1
    if not both.any():
        return 0.0
    chance = float(np.bincount(first, minlength=size) @ np.bincount(second, minlength=size)) / len(first) ** 2
    return (float((first == second).mean()) - chance) / (1 - chance) if chance < 1 else 1.0


def _concordance(first: Floats, second: Floats) -> float:
    both = (abs(first) < limits.MAGNITUDE) & (abs(second) < limits.MAGNITUDE)
    first, second = first[both], second[both]
    by_chance = float(first.var() + second.var() + (first.mean() - second.mean()) ** 2) if both.any() else 0.0
    return 1 - float(((first - second) ** 2).mean()) / by_chance if by_chance else 0.0
