"""Tail areas and quantiles. SciPy loads only for t, F and χ², which a plain kappa report never needs."""

import math
from statistics import NormalDist

FURTHEST_Z = 8.0  # beyond this a normal tail area is lost in rounding

normal_quantile = NormalDist().inv_cdf


def normal_area(z: float) -> float:
    """The area below z."""
    return math.erfc(-z / math.sqrt(2)) / 2


def two_sided_z(confidence: float) -> float:
    return normal_quantile((1 + confidence) / 2)


def t_quantile(z: float, df: float) -> float:
    """The t that cuts off the same tail as normal quantile z."""
    from scipy.special import stdtrit

    return math.copysign(float(stdtrit(df, normal_area(-abs(z)))), z)


def f_quantile(z: float, df1: float, df2: float) -> float:
    from scipy.special import fdtri

    return float(fdtri(df1, df2, normal_area(z)))


def f_tail(f: float, df1: float, df2: float) -> float:
    from scipy.special import fdtrc

    return float(fdtrc(df1, df2, f))


def chi2_quantile(z: float, df: float) -> float:
    from scipy.special import chdtri

    return float(chdtri(df, normal_area(-z)))


def chi2_tail(statistic: float, df: int) -> float:
    if df == 1:
        return 2 * normal_area(-math.sqrt(statistic))
    from scipy.special import chdtrc

    return float(chdtrc(df, statistic))
