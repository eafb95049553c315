import pytest
from scenarios import EXAMPLE_NAMES, EXAMPLES, SCENARIOS
from support import squeezed
from syrupy.extensions.single_file import SingleFileSnapshotExtension, WriteMode

import agreeport


class TextSnapshot(SingleFileSnapshotExtension):
    _write_mode = WriteMode.TEXT
    _file_extension = file_extension = "txt"


def report_of(name):
    data, options = SCENARIOS[name]
    return agreeport.report(data, **options)


@pytest.mark.parametrize("name", SCENARIOS)
def test_wording(name, snapshot):
    report = report_of(name)
    parts = [part for part in ("method", "results", "tables", "working", "grras") if part in report.parts]
    assert report.part(*parts).render() == snapshot(extension_class=TextSnapshot)


@pytest.mark.parametrize(
    "options",
    [
        {"kappa": 0.7, "rates": ".3,.7", "half_width": 0.1, "case_noun": "patient"},
        {"kappa": 0.7, "rates": ".3,.3,.4", "weights": "linear", "cases": 80},
        {"kappa": 0.6, "rates": ".5,.5", "null": 0.4, "one_sided": True},
        {"icc": 0.85, "n_raters": 4, "half_width": 0.1},
        {"pilot": "severity", "half_width": 0.05},
        {"pilot": "knee_flexion", "half_width": 0.03},
        {"pilot": "interactions", "cases": 200},
    ],
    ids=["width", "fixed", "power", "icc", "pilot", "icc pilot", "items pilot"],
)
def test_plan(options, snapshot):
    pilot = EXAMPLES / f"{options['pilot']}.toml" if "pilot" in options else None
    plan = agreeport.plan(pilot, **{name: value for name, value in options.items() if name != "pilot"})
    assert plan.part("method").render() == snapshot(extension_class=TextSnapshot)


@pytest.mark.parametrize("name", EXAMPLE_NAMES)
def test_the_rendered_examples_are_current(name):
    assert agreeport.report(EXAMPLES / f"{name}.toml").render("md") == (EXAMPLES / f"{name}.md").read_text("utf-8")


def test_two_categories_bring_no_talk_of_weights():
    assert "weight" not in report_of("two categories").part("method", "results", "tables").render().lower()


def test_what_only_the_author_knows_is_claimed_only_when_given():
    silent, told = agreeport.report(EXAMPLES / "severity.csv"), report_of("the author's facts")
    for claim in ("independently", "blind", "training", "chosen before"):
        assert claim not in squeezed(str(silent))
        assert claim in squeezed(str(told))
    assert silent.messages[-1].startswith("Only you can add")
    assert not told.messages[-1].startswith("Only you can add")
