import numpy as np
from hypothesis import assume, given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from pytest import approx
from scenarios import rows_of
from support import item

tables = (
    st.integers(2, 5).flatmap(lambda k: arrays(int, (k, k), elements=st.integers(0, 12))).filter(lambda t: t.sum() > 1)
)
STATISTICS = "scott_pi,gwet_ac2_linear,brennan_prediger,alpha_ordinal,alpha_interval"


def numbers(data, k, **options):
    found = item(data, **{"levels": list(range(1, k + 1)), "statistics": STATISTICS} | options)
    values = [value for e in found.estimates.values() for value in (e.estimate, e.se, e.ci_low, e.ci_high)]
    return np.array(values, dtype=float)


def same(first, second):
    return first == approx(second, abs=1e-6, nan_ok=True)


@given(tables)
def test_rows_give_what_their_table_gives(table):
    assert same(numbers(rows_of(table), len(table)), numbers(table, len(table), layout="table"))


@given(tables)
def test_swapping_the_raters_changes_nothing(table):
    assert same(numbers(rows_of(table), len(table)), numbers(rows_of(table.T), len(table)))


@given(tables)
def test_reversing_the_scale_changes_nothing(table):
    k = len(table)
    assert same(numbers(rows_of(table), k), numbers(rows_of(table), k, levels=list(range(k, 0, -1))))


@given(tables, st.integers(0, 99))
def test_shuffling_the_rows_changes_nothing_even_in_a_bootstrap(table, seed):
    rows, options = rows_of(table), {"scale": "ordinal", "ci": "bootstrap", "draws": 200}
    assert item(rows, **options) == item(rows.sample(frac=1, random_state=seed), **options)


@given(tables)
def test_a_default_interval_has_width_holds_its_estimate_and_keeps_its_bounds(table):
    found = item(table, layout="table", scale="ordinal", statistics=STATISTICS)
    assume(not found.lead.undefined)
    for each in found.estimates.values():
        assert each.ci_low <= each.estimate <= each.ci_high <= 1
        assert each.ci_high - each.ci_low > 1e-3
        assert each.ci_low >= -1 or each.estimate < -1
