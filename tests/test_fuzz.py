"""Every input ends in a report or a message. FUZZ=5000 pytest tests/test_fuzz.py tries harder."""

import contextlib
import io
import json
import re
from pathlib import Path

import krippendorff
import numpy as np
import pandas as pd
from hypothesis import given, note
from hypothesis import strategies as st
from pytest import approx
from scenarios import AWKWARD, EXAMPLES, panel
from sklearn.metrics import cohen_kappa_score
from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa
from support import squeezed

import agreeport
from agreeport.document.assembly import runs_in
from agreeport.document.model import Paragraph
from agreeport.reading.files import File
from agreeport.study.options import BENCHMARKS, LAYOUTS, SCALES, SPECS

HEADERS = [
    "id",
    "r1",
    "r2",
    "rater",
    "smile_r1",
    "smile_r2",
    "n",
    "site",
    "notes",
    "",
    "Total",
    "a",
    "b",
    "1",
    "item",
    "Ann",
]
CELLS = [
    "1",
    "2",
    "3",
    "0",
    "a",
    "b",
    "",
    " ",
    "NA",
    "99",
    "1,5",
    "2.5",
    "-1",
    "mild",
    "none",
    "severe",
    "Total",
    "1e400",
    "²",
    '"',
    "٣",
]
FAULTS = re.compile(
    r"\b(nan|None|inf)\b|−0?\.0+\b(?!\d)"
    r"|\b(one|1) (cases|raters|disagreements|steps|items|rows|ratings|were|categories)\b"
    r"|\b(two|three|zero) (case|rater|disagreement|item|was)\b|\[(\S+), \6\]"
    r"| [,;)]|\( |\.\.|\. [a-z]| \.(?!\d)|^\W*[a-z\d]"
)


def outcome(data, formats=("md",), **options):
    """The report in each format; None if the input was refused. Any other error fails the test."""
    try:
        report = agreeport.report(data, **options)
        rendered = [report.to_bytes(format) for format in formats]
        return report if all(rendered) and report.messages else None
    except agreeport.InputError as error:
        assert str(error).endswith((".", "?", "DIR"))
        # The shipped templates must cope with whatever is accepted.
        assert error.option != "templates" or "templates" in options, error
        return None


@st.composite
def sheets(draw):
    width = draw(st.integers(1, 5))
    values = draw(st.lists(st.sampled_from(CELLS), min_size=1, max_size=5))
    rows = draw(st.lists(st.lists(st.sampled_from(values), min_size=width, max_size=width), max_size=12))
    header = draw(st.lists(st.sampled_from(HEADERS), min_size=width, max_size=width, unique=draw(st.booleans())))
    separator = draw(st.sampled_from(",;\t"))
    return "\n".join(separator.join(row) for row in [header, *rows]).encode()


columns = st.sampled_from(HEADERS)
layout_options = st.dictionaries(
    st.sampled_from(["case", "count", "by", "cluster", "rater_column", "items", "item_column"]), columns, max_size=1
)
scale_options = st.fixed_dictionaries(
    {}, optional={"layout": st.sampled_from(LAYOUTS), "scale": st.sampled_from(SCALES)}
)


@given(st.lists(sheets(), min_size=1, max_size=2), layout_options, scale_options)
def test_any_sheet(contents, layout, scale):
    files = [File(f"{name}.csv", content) for name, content in zip("xy", contents, strict=False)]
    if report := outcome(files, draws=200, **layout, **scale):
        assert all(each.n_cases >= 0 for each in report.summary.items)
        agreeport.disagreements(files, **layout, **scale).to_bytes(".csv")


def _samples():
    frame, found = pd.read_csv(EXAMPLES / "severity.csv")[:15], {}
    for name, save in (("r.xlsx", frame.to_excel), ("r.parquet", frame.to_parquet), ("r.dta", frame.to_stata)):
        save(stream := io.BytesIO())
        found[name] = stream.getvalue()
    found["r.jsonl"] = frame.to_json(orient="records", lines=True).encode()
    found["r.csv"] = (EXAMPLES / "diagnoses.csv").read_bytes()[:600]
    found["r.json"] = agreeport.report(frame).to_bytes("json")
    return found


SAMPLES = _samples()
edits = st.lists(st.tuples(st.floats(0, 1), st.integers(0, 3), st.binary(max_size=3)), max_size=4)


def mutated(content, changes):
    for share, length, inserted in changes:
        place = int(share * len(content))
        content = content[:place] + inserted + content[place + length :]
    return content


@given(st.sampled_from(sorted(SAMPLES)), edits)
def test_any_damage_to_a_file(name, changes):
    with contextlib.suppress(agreeport.InputError):
        assert agreeport.report(File(name, mutated(SAMPLES[name], changes))).render()


toml_values = st.recursive(
    st.one_of(
        st.booleans(),
        st.integers(-2, 300),
        st.floats(0, 2),
        st.sampled_from([*CELLS, *HEADERS, "all", "linear", "a/b", "x=y", "\0"]),
    ),
    lambda inner: st.lists(inner, max_size=3),
    max_leaves=4,
)


@given(
    st.dictionaries(
        st.sampled_from([*SPECS, "files", "format", "item", "item.rating.scale", "item.rating.weights", "item.rating"]),
        toml_values,
        max_size=2,
    )
)
def test_any_study_file(settings):
    settings = {"files": [str(EXAMPLES / "severity.csv")], "draws": 200} | settings
    Path("study.toml").write_text("".join(f"{key} = {json.dumps(value)}\n" for key, value in settings.items()))
    with contextlib.suppress(agreeport.InputError):
        assert agreeport.report("study.toml").render()


MARKUP = [
    *(
        "<p>",
        "</p>",
        "<i>",
        "</i>",
        "<sub>",
        "text",
        "<",
        "&#0;",
        "<!--",
        "<![x",
        "<h2>x</h2>",
        "<references>",
        "<p>x</p>",
    ),
    *('<table id="t"><caption>c</caption>', "</table>", "<thead>", "</thead>", "<tbody>", "</tbody>", "<tr>", "</tr>"),
    *(
        '<td colspan="2">x</td>',
        '<th rowspan="2">x</th>',
        "<td></td>",
        '<tr class="spanner">',
        '<ref to="t">',
        "<cite>",
    ),
    *(
        '<cite key="cohen1960">',
        '<mark note="a">',
        '<note key="a">n</note>',
        "{{ item }}",
        "{{ 1/0 }}",
        "{%",
        "<section appendix>",
    ),
    "</section>",
]
TEMPLATE = re.findall(r"<[^>]*>|[^<]+", (
    '<p>a <ref to="t"></p><table id="t"><caption>c</caption><thead><tr><th rowspan="2">a</th><th>b</th></tr>'
    '<tr><th>c</th></tr></thead><tbody><tr><td>1<mark note="a"></td><td>2</td></tr></tbody>'
    '<note key="a">n</note></table><references>'
))  # fmt: skip


@given(
    st.lists(st.tuples(st.integers(0, len(TEMPLATE)), st.integers(0, 3), st.sampled_from(["", *MARKUP])), max_size=3)
)
def test_any_template_markup(changes):
    pieces = list(TEMPLATE)
    for place, length, inserted in changes:
        pieces[place : place + length] = [inserted]
    Path("own").mkdir(exist_ok=True)
    Path("own/report.html.j2").write_text("".join(pieces))
    report = outcome(EXAMPLES / "severity.csv", ("text", "md", "docx", "html", "tex", "pdf"), templates="own")
    assert report or changes


@st.composite
def studies(draw):
    raters, cases = draw(st.sampled_from([2, 2, 3, 5])), draw(st.sampled_from([2, 3, 5, 12, 40, 90]))
    noise, missing = draw(st.sampled_from([0, 0.1, 0.5, 9])), draw(st.sampled_from([0, 0, 0.1, 0.5]))
    scale, items = draw(st.sampled_from(["nominal", "ordinal", "interval"])), draw(st.sampled_from([1, 1, 2, 4]))
    seed, categories = draw(st.integers(0, 999)), draw(st.sampled_from([1, 2, 3, 5, 9]))
    grids = [panel(cases, raters, categories, noise, missing, seed + i) for i in range(items)]
    if draw(st.integers(0, 5)) == 0:
        grids[0][:, 0] = 1
    names = [f"{item}_r{rater + 1}" for item in ("smile", "nod", "gaze", "lean")[:items] for rater in range(raters)]
    frame = pd.DataFrame(np.hstack(grids), columns=names).assign(site=np.resize(["North", "South", "West"], cases))
    optional = {
        "statistics": st.just("all"),
        "ci": st.sampled_from(["wald", "small-sample", "bootstrap"]),
        "benchmarks": st.sampled_from(BENCHMARKS),
        "intrarater": st.just(True),
        "minimum": st.just(0.4),
        "appendix": st.just("working,grras"),
        "primary": st.sampled_from(["alpha", "gwet_ac1", "icc_1_k", "light_kappa", "kendall_w"]),
        "reference": st.just("r1"),
        "by": st.just("site"),
        "cluster": st.just("site"),
    }
    chosen = draw(st.lists(st.sampled_from(sorted(optional)), max_size=3, unique=True))
    return (
        frame,
        grids[0],
        {"scale": scale, "draws": 200, "missing": "blank"} | {name: draw(optional[name]) for name in chosen},
    )


@given(studies())
def test_any_valid_study_reads_well_in_every_format_and_agrees_with_the_peers(study):
    frame, grid, options = study
    report = outcome(frame, ("text", "md", "docx", "html", "tex", "pdf", "bib", "json"), **options)
    if report is None:
        return
    note(report.render())
    blocks = report.document.blocks
    for block in blocks:
        prose = (
            [block.runs] if isinstance(block, Paragraph) and block.style == "body" else getattr(block, "notes", ())[:1]
        )
        for runs in prose:
            text = squeezed("".join(run.text for run in runs)).replace("et al. ", "")
            assert not FAULTS.search(text), text
    assert not any(
        re.search(r"\b(nan|None|inf)\b(?! of)|^−0?\.0+$", run.text) for run in runs_in(blocks) if run.text != "None"
    )
    called_out = {run.target for run in runs_in(blocks)}
    assert all(block.id in called_out for block in blocks if not isinstance(block, Paragraph) and not block.series)

    lead = report.summary.items[0].lead
    if lead.estimate is not None and (peer := _peer(lead.id, grid)) is not None:
        assert lead.estimate == approx(peer, abs=1e-9)


def _peer(name, grid):
    complete = grid[np.isfinite(grid).all(1)]
    rating = grid[:, np.isfinite(grid).any(0)]
    if name.startswith("alpha"):
        return krippendorff.alpha(grid.T, level_of_measurement=name.removeprefix("alpha_"))
    if name in ("kappa", "kappa_linear"):
        pairs = rating[np.isfinite(rating).all(1)].astype(int).T
        return cohen_kappa_score(*pairs, labels=range(10), weights="linear" if "linear" in name else None)
    return fleiss_kappa(aggregate_raters(complete)[0]) if name == "fleiss_kappa" and len(complete) else None


@given(st.lists(st.text(min_size=1, max_size=8) | st.sampled_from(AWKWARD), min_size=4, max_size=4))
def test_any_text_of_the_users(texts):
    data = [[*texts[:3], texts[0]], [*texts[:3], texts[1]]]
    nouns = {"case_noun": texts[3], "rated": texts[0], "rater_names": texts[1:3], "running_head": texts[2]}
    if report := outcome(data, ("text", "md", "docx", "html", "tex", "pdf", "json"), **nouns):
        assert report.summary.item().n_cases <= 4
