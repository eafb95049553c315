import numpy as np
import pandas as pd
import pytest
from scenarios import LEVELS, SEVERITY, many_items, panel, rows_of
from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa
from support import item, refusal, write

import agreeport

WIDE = (
    rows_of(SEVERITY, LEVELS)
    .sample(frac=1, random_state=1)
    .assign(patient=range(1, 121))[["patient", "rater_a", "rater_b"]]
)
LONG = WIDE.melt("patient", var_name="rater", value_name="severity").sample(frac=1, random_state=2)
TABLE = tuple(map(tuple, SEVERITY))
HALVES = {"early": slice(60), "later": slice(60, 120)}
NAMED = WIDE.rename(columns={"rater_a": "Ann", "rater_b": "Bob"})


def saved(frame, name="ratings.csv", **how):
    frame.to_csv(name, **{"index": False} | how)
    return name


LAYOUTS = {
    "long": lambda: saved(LONG),
    "long with row numbers": lambda: saved(LONG.assign(response_id=range(240), comment=""), index=True),
    "long with the case given once": lambda: saved(
        LONG.sort_values(["patient", "rater"]).assign(patient=lambda rows: rows.patient.mask(rows.patient.duplicated()))
    ),
    "raters in rows": lambda: saved(WIDE.set_index("patient").T.rename_axis("rater"), index=True),
    "table": lambda: saved(pd.crosstab(WIDE.rater_a, WIDE.rater_b), index=True),
    "table with totals": lambda: saved(pd.crosstab(WIDE.rater_a, WIDE.rater_b, margins=True), index=True),
    "table with remarks, labels last": lambda: saved(
        pd.crosstab(WIDE.rater_a, WIDE.rater_b, margins=True).reset_index().iloc[:, ::-1].assign(remark="checked")
    ),
    "table in a frame": lambda: pd.crosstab(WIDE.rater_a, WIDE.rater_b),
    "group by": lambda: saved(WIDE.groupby(["rater_a", "rater_b"]).size().reset_index(name="n")),
    "other columns": lambda: saved(NAMED.assign(consensus=NAMED.Ann, notes="see chart", age=range(20, 140), agree=1)),
    "several cases for each patient": lambda: saved(
        WIDE.assign(patient=WIDE.patient // 2, side=["left", "right"] * 60)
    ),
    "a file for each rater": lambda: [
        saved(WIDE[["patient", "rater_a"]], "ann.csv"),
        saved(WIDE[["patient", "rater_b"]].rename(columns={"patient": " PATIENT"})[::-1], "bob.csv", sep=";"),
    ],
    "files lined up by a text": lambda: [
        saved(
            pd.DataFrame({"text": WIDE.patient.map("what patient {} said".format), "severity": WIDE[name]}),
            f"{name}.csv",
        )
        for name in ("rater_a", "rater_b")
    ],
    "long with a consensus": lambda: pd.concat([LONG, LONG[LONG.rater == "rater_a"].assign(rater="Consensus")]),
    "a nurse and a doctor": lambda: WIDE.set_axis(["id", "nurse", "doctor"], axis=1).assign(age=np.arange(120) // 3),
    "a patient who rates": lambda: WIDE.set_axis(["id", "patient", "clinician"], axis=1),
    "a survey with a row for each rater": lambda: saved(
        WIDE.set_index("patient")
        .T.add_prefix("Clip ")
        .assign(Timestamp="2026-05-01", years=[3, 9])
        .rename_axis("Rater"),
        index=True,
    ),
    "files with the rater in the header": lambda: [
        saved(WIDE[["patient", name]].rename(columns={name: f"pain_{name}"}), f"{name}.csv")
        for name in ("rater_a", "rater_b")
    ],
    "table with raters in its labels": lambda: pd.crosstab("A: " + WIDE.rater_a, "B: " + WIDE.rater_b),
    "batches": lambda: [saved(WIDE[:50], "first.csv"), saved(WIDE[50:], "second.csv")],
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_is_recognised(layout):
    found = item(LAYOUTS[layout]())
    assert (found.table, found.left_out) == (TABLE, {})


@pytest.mark.parametrize("header", ["{item}_{rater}", "{rater} {item}", "{item}.{rater}", "{item} ({rater})"])
@pytest.mark.parametrize("raters", [("r1", "r2"), ("Ann", "Bob"), ("Coder A", "Coder B")])
def test_items_and_raters_in_the_headers(header, raters):
    frame = many_items(2)
    expected = [each.table for each in agreeport.analyze(frame).items]
    frame.columns = [header.format(item=name, rater=rater) for name in ("smile", "warmth") for rater in raters]
    for options in ({}, {"raters": raters}):
        found = agreeport.analyze(frame, **options).items
        assert [(each.name, each.table) for each in found] == list(zip(("smile", "warmth"), expected, strict=True))


def test_a_rater_is_not_mistaken_for_one_with_a_longer_name():
    frame = pd.DataFrame(panel(raters=3), columns=["smile_r1", "smile_r2", "smile_r11"])
    assert item(frame, raters="r1,r2").table == item(frame.iloc[:, :2]).table


def test_items_named_in_a_column():
    frame = pd.concat([LONG.assign(variable="pain"), LONG.assign(variable="mood")]).rename(
        columns={"severity": "value"}
    )
    assert [(each.name, each.table) for each in agreeport.analyze(frame).items] == [("pain", TABLE), ("mood", TABLE)]


def test_each_item_may_have_its_own_raters():
    frame = many_items(2).rename(columns={"item2_r2": "item2_r3"})
    assert [each.raters for each in agreeport.analyze(frame).items] == [("r1", "r2"), ("r1", "r3")]


def test_counts_per_category_need_their_option():
    counts = aggregate_raters(panel())[0]
    file = saved(pd.DataFrame(counts, columns=["yes", "no", "agree"]).rename_axis("case"), index=True)
    assert "--layout counts" in refusal(file)
    assert item(file, layout="counts").lead.estimate == pytest.approx(fleiss_kappa(counts))


def test_a_key_of_two_columns_may_be_left_blank_for_as_above():
    rows = "site,clip,smile\nN,1,{}\n,2,no\n,3,no\nS,1,no\n,2,{}\n,3,yes\n"
    found = item([write("a.csv", rows.format("yes", "yes")), write("b.csv", rows.format("yes", "no"))])
    assert found.table == ((2, 1), (0, 3))


def test_a_stray_blank_key_is_counted_and_not_filled():
    frame = LONG.astype({"patient": object})
    frame.iloc[7, 0] = None
    assert item(saved(frame)).left_out == {"no_case": 1, "rated_once": 1}


def test_unmatched_cases_are_reported_but_kept_out_of_the_summary():
    files = [
        saved(WIDE[["patient", "rater_a"]], "a.csv"),
        saved(WIDE[["patient", "rater_b"]].replace({7: 700}), "b.csv"),
    ]
    report = agreeport.report(files)
    assert report.summary.item().left_out == {"rated_once": 2}
    assert "2 cases had a row for only one rater: 7, 700." in report.messages
    assert not any("cases" in notice for notice in report.to_dict()["notices"])


def test_a_repeated_row_counts_once():
    for frame in (LONG, WIDE):
        found = item(pd.concat([frame, frame[:3]]))
        assert (found.table, found.left_out) == (TABLE, {"duplicate": 3})


@pytest.mark.parametrize(
    ("data", "options", "phrases"),
    [
        (
            lambda: pd.concat([LONG, LONG[LONG.patient == 77].assign(severity=["none", "severe"])]),
            {},
            ["patient 77", "two answers"],
        ),
        (
            lambda: pd.concat([WIDE, WIDE[WIDE.patient == 7].assign(rater_a="none", rater_b="severe")]),
            {},
            ["patient 7", "--cluster"],
        ),
        (lambda: NAMED.assign(Decision=NAMED.Ann), {}, ["not clear", "--raters"]),
        (lambda: WIDE.assign(expert=WIDE.rater_a), {}, ["not clear", "--raters rater_a,rater_b"]),
        (lambda: pd.DataFrame({"Ann": range(40, 70), "Bob": range(41, 71), "Cy": np.arange(30) / 7}), {}, ["--raters"]),
        (lambda: pd.DataFrame(panel(), columns=["q1", "q2", "q3", "q4"]), {}, ["--raters"]),
        (
            lambda: pd.DataFrame(panel(), columns=["smile_ann", "smile_bob", "nod_ann", "nod_bob"]),
            {},
            ["--raters ann,bob"],
        ),
        (lambda: WIDE, {"raters": "rater_a,rtaer_b"}, ["'rtaer_b'", "Did you mean 'rater_b'"]),
        (lambda: LONG.rename(columns={"patient": "film"}), {}, ["--case"]),
        (lambda: [saved(WIDE[[name]], f"{name}.csv") for name in ("rater_a", "rater_b")], {}, ["same order", "--case"]),
        (lambda: write("t.csv", ",a,b,Total\na,5,1,6\nb,2,7,10\n"), {}, ["row 3", "do not add up"]),
        (lambda: write("t.csv", ",a,b\na,.5,.1\nb,.2,.2\n"), {}, ["'.5' is no count"]),
        (lambda: np.array(SEVERITY), {}, ["--layout table"]),
        (lambda: NAMED.assign(female=np.resize(LEVELS, 120)), {}, ["--raters Ann,Bob"]),
        (
            lambda: write("m.csv", "mouse,Ann,Bob\n12,20,22\n15,50,48\n31,33,35\n38,61,60\n47,27,29\n"),
            {},
            ["--raters Ann,Bob"],
        ),
        (
            lambda: pd.DataFrame(panel(), columns=["anx", "anx_retest", "dep", "dep_retest"]),
            {},
            ["--raters anx,anx_retest"],
        ),
        (lambda: LONG.assign(target=np.resize(["self", "other", "other"], 240)), {}, ["--case patient"]),
        (lambda: write("w.csv", "r1,r2,weight\n1,1,20\n1,0,5\n0,1,10\n0,0,15\n"), {}, ["--count weight"]),
        (lambda: pd.DataFrame(SEVERITY, columns=LEVELS), {}, ["--layout table"]),
        (lambda: panel().T, {}, ["--layout raters-in-rows"]),
        (lambda: write("g.csv", "a,b,n\nx,x,5.0\nx,y,few\ny,y,7\n"), {}, ["'few' is no count"]),
    ],
)
def test_what_is_in_doubt_is_refused(data, options, phrases):
    message = refusal(data(), **options)
    assert all(phrase in message for phrase in phrases), message


def test_batches_whose_identifiers_start_anew_are_not_taken_for_raters():
    frame = WIDE.set_axis(["patient", "Ann", "Bob"], axis=1).assign(patient=[*range(60)] * 2)
    files = [write(f"{name}.csv", frame[rows].to_csv(index=False)) for name, rows in HALVES.items()]
    assert "--raters Ann,Bob" in refusal(files)
    assert agreeport.analyze(files, raters=list(HALVES)).item("Ann").n_cases == 60
