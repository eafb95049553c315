import subprocess
import sys
import zipfile

import numpy as np
import openpyxl
import pandas as pd
import pytest
from scenarios import measurements, panel
from support import refusal

from agreeport.core import limits


def test_each_limit_is_refused_with_its_number():
    pair = panel(raters=2)
    names = [f"x{i}_r{rater}" for i in range(limits.ITEMS + 1) for rater in (1, 2)]
    crowd = pd.DataFrame({"case": np.arange(10_002) // 2, "rater": range(10_002), "label": "yes"})
    groups = pd.DataFrame(panel(1002, 2), columns=["r1", "r2"]).assign(site=np.arange(1002) // 2)
    assert "100,000" in refusal(pair, draws=limits.DRAWS + 1)
    assert "limit is 5,000" in refusal(pd.DataFrame(np.ones((3, len(names))), columns=names))
    assert "limit is 10,000" in refusal(crowd, rater_column="rater")
    assert "limit is 500" in refusal(groups, by="site")
    assert "up to 50 raters" in refusal(panel(90, 51), statistics="raters")
    assert "limit is 1,000" in refusal(np.arange(1001), np.arange(1001), scale="nominal", missing="blank")


def free_text():
    texts = [f"remark {i}" for i in range(50_000)]
    pd.DataFrame({"r1": texts, "r2": texts[::-1]}).to_csv("in.csv", index=False)
    return ["in.csv"]


def packed_workbook():
    with (
        zipfile.ZipFile("in.xlsx", "w", zipfile.ZIP_DEFLATED, compresslevel=1) as book,
        book.open("xl/big.xml", "w") as part,
    ):
        for _ in range(limits.UNPACKED_BYTES // 2**20 + 1):
            part.write(b" " * 2**20)
    return ["in.xlsx"]


def far_cell():
    book = openpyxl.Workbook()
    for row in range(1, 2000):
        book.active.cell(row, 1, "x")
    book.active["XFD1048576"] = "x"
    book.save("in.xlsx")
    return ["in.xlsx"]


def stray_space():
    book = openpyxl.Workbook()
    for row in [["r1", "r2"], *panel(raters=2).tolist()]:
        book.active.append(row)
    book.active["S1000000"] = " "
    book.save("in.xlsx")
    return ["in.xlsx"]


def continuous():
    pd.DataFrame(measurements(100_000, 2) + np.random.default_rng(1).random((100_000, 2)), columns=["r1", "r2"]).to_csv(
        "in.csv"
    )
    return [
        "in.csv",
        "--primary",
        "alpha_interval",
        "--statistics",
        "alpha_ordinal,alpha_nominal,alpha_ratio",
        "--scale",
        "ratio",
    ]


def crowd():
    rows = np.arange(300_000)
    pd.DataFrame({"case": rows // 3, "rater": rows * 7 % 500, "label": panel(100_000, 3).ravel()}).to_csv("in.csv")
    return ["in.csv"]


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
@pytest.mark.parametrize(
    ("make", "phrase"),
    [
        (free_text, "limit is 1,000 categories"),
        (packed_workbook, "limit is 500"),
        (far_cell, "limit is 20,000,000"),
        (stray_space, "Read 40 rows"),
        (continuous, "Wrote"),
        (crowd, "Wrote"),
    ],
)
def test_large_input_ends_within_300_mib(make, phrase):
    script = "import sys; from agreeport.cli import run; run(sys.argv[1:]); print(open('/proc/self/status').read())"
    done = subprocess.run(
        [sys.executable, "-c", script, "report", *make(), "-o", "r.docx"], capture_output=True, text=True
    )
    assert phrase in done.stderr
    assert int(done.stdout.split("VmHWM:")[1].split()[0]) < 300 * 1024
