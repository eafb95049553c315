"""How often the default 95% intervals hold the true value, on simulated ratings.

    python benchmarks/interval_coverage.py [kappa] [panel] [measurements] [clusters] [--samples N]

Ratings are thresholded normal scores that correlate between raters. Each sample goes through the
estimator that a report uses. docs/intervals.md holds the result.
"""

import argparse
import itertools
import os
from concurrent.futures import ProcessPoolExecutor

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

import numpy as np
from scipy import stats

from agreeport.analysis.estimation import Estimator
from agreeport.analysis.items import patterns_of
from agreeport.core.ratings import Cases, Factor, RaterCodes, Ratings, Scale
from agreeport.study.options import Options

MARGINS = [(0.5, 0.5), (0.85, 0.15), (0.43, 0.40, 0.17), (0.25, 0.33, 0.25, 0.17), (0.50, 0.25, 0.12, 0.08, 0.05)]
CORRELATIONS = (0.6, 0.85, 0.97)
Z = stats.norm.ppf(0.975)


def cut_points(margin):
    return stats.norm.ppf(np.cumsum(margin)[:-1])


def true_value(name, margin, correlation):
    """From the exact table of two raters, without agreeport. Raters are alike, so it holds for any number."""
    edges = np.r_[-9, cut_points(margin), 9]
    normal = stats.multivariate_normal([0, 0], [[1, correlation], [correlation, 1]], seed=1)
    table = np.diff(np.diff(normal.cdf(np.stack(np.meshgrid(edges, edges), -1)), axis=0), axis=1)
    shares, k = np.array(margin), len(margin)
    places = np.cumsum(shares) - shares / 2 if name == "alpha_ordinal" else np.arange(k)
    power = {"kappa_linear": 1, "kappa_quadratic": 2, "alpha_ordinal": 2}.get(name)
    costs = abs(places[:, None] - places) ** power if power else 1 - np.eye(k)
    by_chance = 1 - (shares * (1 - shares)).sum() / (k - 1) if name == "gwet_ac1" else shares @ costs @ shares
    return 1 - (table * costs).sum() / by_chance


def estimate(name, codes, scale, clusters=None, seed=1):
    cases = Cases(len(codes), cluster=None if clusters is None else Factor("cluster", (), clusters))
    ratings = Ratings("", scale, ("",) * codes.shape[1], tuple(map(RaterCodes, codes.T)), cases)
    return Estimator(ratings, Options(seed=seed)).fit(name, patterns_of(ratings)).estimate


def categorical(setting):
    name, margin, correlation, n, raters, missing, per_cluster, samples = setting
    generator = np.random.default_rng([n, raters, len(margin), per_cluster, round(correlation * 100)])
    scale = Scale("ordinal", ("",) * len(margin), np.arange(len(margin), dtype=float), False)
    clusters = np.repeat(np.arange(n), per_cluster) if per_cluster > 1 else None

    def scores(columns):
        own = generator.normal(size=(n * per_cluster, columns))
        if clusters is None:
            return own
        return np.sqrt(0.7) * own + np.sqrt(0.3) * generator.normal(size=(n, columns))[clusters]

    found = []
    for sample in range(samples):
        latent = np.sqrt(correlation) * scores(1) + np.sqrt(1 - correlation) * scores(raters)
        codes = np.searchsorted(cut_points(margin), latent)
        codes[generator.random(codes.shape) < missing] = -1
        found.append(estimate(name, codes, scale, clusters, sample))
    return score(found, true_value(name, margin, correlation))


def measured(setting):
    """A tenth of the error variance is the raters' own bias for ICC(A,1), which allows for one."""
    name, correlation, n, raters, missing, samples = setting
    generator = np.random.default_rng([n, raters, round(correlation * 100)])
    bias = 0.1 if name == "icc_a_1" else 0
    found = []
    for _ in range(samples):
        error = np.sqrt(1 - bias) * generator.normal(size=(n, raters)) + np.sqrt(bias) * generator.normal(size=raters)
        values = np.sqrt(correlation) * generator.normal(size=(n, 1)) + np.sqrt(1 - correlation) * error
        distinct, codes = np.unique(values, return_inverse=True)
        codes[generator.random(codes.shape) < missing] = -1
        found.append(estimate(name, codes, Scale("interval", (), distinct, True)))
    return score(found, correlation)


def score(estimates, truth):
    """Coverage and width, then the same for Wald's interval. Undefined estimates are left out."""
    rows = [(e.estimate, e.se or 0, e.ci_low, e.ci_high) for e in estimates if e.estimate is not None]
    value, se, low, high = np.array(rows, dtype=float).T
    wald_low, wald_high = np.maximum(value - Z * se, -1), np.minimum(value + Z * se, 1)
    return [
        np.mean((low <= truth) & (truth <= high)),
        np.nanmean(high - low),
        np.mean((wald_low <= truth) & (truth <= wald_high)),
        np.mean(wald_high - wald_low),
    ]


def settings(study, samples):
    if study == "kappa":
        for margin, correlation, n in itertools.product(MARGINS, CORRELATIONS, (20, 30, 50, 60, 100, 200)):
            for name in ("kappa", "kappa_linear", "kappa_quadratic")[: 3 if len(margin) > 2 else 1]:
                yield "Cohen's kappa", (name, margin, correlation, n, 2, 0, 1, samples or 4000)
    elif study == "panel":
        designs = [(2, 0), (3, 0), (3, 0.2), (6, 0), (6, 0.2)]
        for margin, correlation, n, design in itertools.product(MARGINS, CORRELATIONS, (20, 50, 200), designs):
            for name in ("fleiss_kappa", "gwet_ac1", "alpha_nominal", "alpha_ordinal")[: 4 if len(margin) > 2 else 3]:
                yield name, (name, margin, correlation, n, *design, 1, samples or 1000)
    elif study == "measurements":
        names = ("icc_1_1", "icc_a_1", "icc_c_1", "alpha_interval")
        for name, *design in itertools.product(names, CORRELATIONS, (20, 50, 200), (2, 3, 6), (0, 0.1)):
            yield name, (name, *design, samples or 1000)
    else:
        for margin, correlation, n, size in itertools.product(MARGINS, CORRELATIONS, (20, 50), (3, 10)):
            name = "kappa_linear" if len(margin) > 2 else "kappa"
            yield "cluster bootstrap", (name, margin, correlation, n, 2, 0, size, samples or 500)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("studies", nargs="*", default=["kappa", "panel", "measurements", "clusters"])
    parser.add_argument("--samples", type=int, help="samples for each setting")
    arguments = parser.parse_args()
    print("| Statistic | Settings | Mean coverage | Worst | Mean width | Wald: mean | worst | width | Worst setting |")
    print("|---" * 9 + "|")
    for study in arguments.studies:
        titles, grid = zip(*settings(study, arguments.samples), strict=True)
        with ProcessPoolExecutor() as pool:
            results = np.array(list(pool.map(measured if study == "measurements" else categorical, grid)))
        for title in dict.fromkeys(titles):
            rows = np.flatnonzero(np.array(titles) == title)
            coverage, width, wald, wald_width = results[rows].T
            figures = [coverage.mean(), coverage.min(), width.mean(), wald.mean(), wald.min(), wald_width.mean()]
            cells = " | ".join(f"{figure:.3f}" for figure in figures)
            print(f"| {title} | {len(rows)} | {cells} | {grid[rows[coverage.argmin()]][:-1]} |", flush=True)


if __name__ == "__main__":
    main()
