import numpy as np
import pandas as pd
import pytest
from scenarios import LEVELS, SEVERITY, rows_of
from support import item, refusal, write

import agreeport


def both(*labels):
    """Two raters who each use every label, and disagree once."""
    return [*labels, *labels, labels[0]], [*labels, *labels, labels[1]]


@pytest.mark.parametrize(
    ("labels", "options", "scale", "levels"),
    [
        (("severe", "none", "mild"), {}, "ordinal", "none mild moderate severe"),
        (("High", "Low", "Medium"), {}, "ordinal", "Low Medium High"),
        (("Grade 10", "Grade 8", "Grade 7"), {}, "ordinal", "Grade 7 Grade 8 Grade 9 Grade 10"),
        (("Stage IV", "Stage I", "Stage II"), {}, "ordinal", "Stage I Stage II Stage III Stage IV"),
        (("agree", "strongly disagree", "disagree"), {}, "ordinal", "strongly disagree disagree agree"),
        (("2=mild", "1=none", "4=severe"), {}, "ordinal", "1=none 2=mild 3 4=severe"),
        (("Topic 2", "Topic 1", "Topic 4"), {}, "nominal", "Topic 1 Topic 2 Topic 4"),
        (("10=All", "2=Mostly", "1=Never"), {}, "nominal", "1=Never 2=Mostly 10=All"),
        (("dog", "other", "cat", "zebra"), {}, "nominal", "cat dog zebra other"),
        (("None", "Some", "Lots"), {}, "nominal", "Lots None Some"),
        ((5, 1, 2, 4), {}, "nominal", "1 2 4 5"),
        ((5, 1, 2, 4), {"scale": "ordinal"}, "ordinal", "1 2 3 4 5"),
        ((10, 8, 9), {"weights": "linear"}, "ordinal", "8 9 10"),
        ((1, 1.5, 2.5), {"scale": "ordinal"}, "ordinal", "1 1.5 2 2.5"),
        ((0, 25, 75), {"scale": "ordinal"}, "ordinal", "0 25 50 75"),
        (("b", "a", "c"), {"levels": "c,A,b,d"}, "ordinal", "c A b d"),
        (("NA", "PA", "x"), {"levels": "NA,PA,x", "scale": "nominal"}, "nominal", "NA PA x"),
        ((1, 2, 99), {"missing": "blank"}, None, None),
        ((1, 2, 3, 99), {"missing": 99}, "nominal", "1 2 3"),
        (("yes", "no", "NA", "n/a", ".", "?", "#N/A"), {}, "nominal", "yes no"),
        (("+", "-"), {}, "nominal", "+ -"),
        ((1.25, 2, 3), {}, "interval", ""),
        (tuple(range(10, 90, 7)), {}, "interval", ""),
    ],
)
def test_the_scale_and_its_order(labels, options, scale, levels):
    if scale is None:
        assert "--scale" in refusal(*both(*labels), **options)
    else:
        found = item(*both(*labels), **options)
        assert (found.scale, " ".join(found.levels)) == (scale, levels)


@pytest.mark.parametrize(
    ("labels", "options", "phrases"),
    [
        (("egg", "larva", "adult"), {"weights": "linear"}, ["--levels", "larva"]),
        (("a", "b", "c"), {"levels": "a,b"}, ["row 3", "'c'", "--levels"]),
        (("NA", "PA", "x"), {}, ["'NA'", "--missing NA"]),
        ((1, 2, 3, 99), {}, ["'99'", "--missing 99"]),
        ((1, 2, 3, -9), {"scale": "ordinal"}, ["'-9'", "--missing=-9"]),
        ((1, 2, 3, 98, 99), {"missing": 99}, ["'98'", "--missing 99,98"]),
        ((80.5, 120.1, 150.3, 999), {}, ["'999'"]),
        ((80.5, 120.1, 150.3, "n.d."), {}, ["'n.d.'", "no number"]),
        (("a", "b", "NULL"), {}, ["'NULL'"]),
        (("none", "mild", "moderate", "severe", "modrate"), {}, ["'modrate'", "moderate"]),
        ((1, 2, 3, 44), {"scale": "ordinal"}, ["44 steps"]),
        ((1, 2, 3), {"scale": "nominal", "weights": "linear"}, ["--scale ordinal"]),
        (("1,234", "2,500", "3,100"), {}, ["'1,234'", "1234"]),
    ],
)
def test_what_could_change_a_result_is_refused_with_the_fix(labels, options, phrases):
    message = refusal(*both(*labels), **options)
    assert all(phrase in message for phrase in phrases), message


def test_spellings_merge_into_the_commonest_and_are_reported():
    report = agreeport.report(["Mild", "mild ", "MILD", "mild", "Y"], ["mild", "mild", "none", "none", "Y"])
    assert "mild" in report.summary.item().levels
    assert "Merged spellings: 'Mild' = 'mild ' = 'MILD' = 'mild'." in report.messages
    assert item(["cat", "dog", "cat"], ["Cat.", '"dog"', "dog"]).table == ((1, 1), (0, 1))
    assert item(["1", "2", "1"], ["1.0", "2.0", "2"]).table == ((1, 1), (0, 1))
    assert item(["yes", "no", "yes"], ["Y", "N", "n"]).table == ((1, 1), (0, 1))


def test_ticks_booleans_and_codebook_numbers():
    assert item(["x", "x", None, None], ["x", None, None, None], levels="x,blank").table == ((1, 1), (0, 2))
    assert item([True, False, True], [1, 0, 0]).table == ((1, 1), (0, 1))
    assert item(*both("1.1", "1.10", "2.1"), scale="nominal").levels == ("1.1", "1.10", "2.1")


def test_raters_with_different_codes_are_not_taken_to_disagree():
    assert "share no category" in refusal(pd.DataFrame({"r1": ["yes", "no", "no"], "r2": ["x", "y", "y"]}))


def test_an_ordered_categorical_keeps_its_order_and_unused_levels():
    kind = pd.CategoricalDtype(["egg", "larva", "pupa", "adult"], ordered=True)
    found = item(*(pd.Series(each, dtype=kind) for each in both("adult", "egg", "larva")))
    assert (found.scale, found.levels) == ("ordinal", ("egg", "larva", "pupa", "adult"))


@pytest.mark.parametrize(
    "written", ["1.234,5;987,25;2.000", "1,234.5;987.25;2,000", "1 234,5;987,25;2 000", "1234.5;987.25;2e3"]
)
def test_either_decimal_mark_is_read(written):
    file = write("m.csv", "r1;r2\n" + "".join(f"{value};{value}\n" for value in written.split(";")))
    assert item(file).means[0] == pytest.approx(np.mean([1234.5, 987.25, 2000]))


def test_a_weights_file_is_matched_by_label_and_may_hold_fractions():
    write(
        "w.csv",
        ",severe,none,mild,moderate\nnone,0,1,2/3,1/3\nmild,1/3,2/3,1,2/3\nsevere,1,0,1/3,2/3\nmoderate,2/3,1/3,2/3,1\n",
    )
    data = rows_of(SEVERITY, LEVELS)
    assert item(data, weights="w.csv").lead.estimate == pytest.approx(item(data).lead.estimate)
    write("w.csv", ",none,mild\nnone,0,1\nmild,1,0\n")
    assert "'moderate' is not in the weights" in refusal(data, weights="w.csv")


def test_a_table_sorted_by_the_alphabet_gives_no_order():
    table = pd.DataFrame(np.eye(3, dtype=int) + 1, index=["egg", "larva", "adult"], columns=["egg", "larva", "adult"])
    assert item(table, scale="ordinal").levels == ("egg", "larva", "adult")
    assert "--levels" in refusal(table.sort_index().sort_index(axis=1), scale="ordinal")
