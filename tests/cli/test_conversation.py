import io
import json
import shlex
import sys
import tomllib
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scenarios import LEVELS, SEVERITY, rows_of
from support import write

import agreeport
from agreeport.cli import commands

TABLE = list(map(list, SEVERITY))


@pytest.fixture
def talk(cli, monkeypatch):
    """Runs the command as if on a terminal at which these lines are typed."""

    def command(lines, *arguments):
        with monkeypatch.context() as patch:
            patch.setattr(commands, "is_interactive", lambda: True)
            patch.setattr(sys, "stdin", io.StringIO("".join(f"{line}\n" for line in lines)))
            return cli(*arguments)

    return command


def tables(path="r.json"):
    return {item["name"]: item["table"] for item in json.loads(Path(path).read_text("utf-8"))["items"]}


def repeated(said):
    return shlex.split(said.split("without the questions:\n")[1])[1:]


def awkward_file():
    """A decision beside the raters, a 99, and numbers that may be ordered."""
    frame = pd.concat([rows_of(SEVERITY), pd.DataFrame({"rater_a": [99], "rater_b": [2]})])
    frame.set_axis(["Ann", "Bob"], axis=1).assign(Decision=frame.rater_b).to_csv("my ratings.csv", index=False)
    return "my ratings.csv"


def two_items():
    scores = np.resize(np.arange(20), 60)
    frame = pd.DataFrame({f"{name}_r{rater}": scores for name in ("topic", "points") for rater in (1, 2)})
    return write("r.csv", frame.to_csv(index=False))


def test_the_conversation_ends_in_the_report_and_a_command_that_repeats_it(talk, cli):
    status, _, said = talk(["", "", "2"], "report", awkward_file(), "-o", "r.json", "--rated", "pain at rest")
    assert (status, tables()) == (0, {"rating": TABLE})
    assert "Scale: ordinal" in said
    first = Path("r.json").read_bytes()
    Path("r.json").unlink()
    assert cli(*repeated(said))[0] == 0
    assert Path("r.json").read_bytes() == first


def test_a_slip_is_asked_again_and_an_answer_that_fails_is_taken_back(talk):
    status, _, said = talk(["9", "who?", "1", "ann, bob", "1", ""], "report", awkward_file(), "-o", "r.json")
    assert (status, tables()) == (0, {"rating": TABLE})
    assert said.count("Type a number from 1 to 3") == 2
    assert "That does not work." in said


def test_an_order_is_given_by_numbers_and_a_slip_by_typing(talk):
    frame = rows_of(SEVERITY, ["egg", "larva", "pupa", "adult"])
    frame.loc[0, "rater_a"] = "7"
    frame.to_csv("r.csv", index=False)
    assert talk(["3", "egg", "2-4 1"], "report", "r.csv", "--scale", "ordinal", "-o", "r.json")[0] == 0
    assert tables() == {"rating": TABLE}


def test_answers_for_single_items_are_kept_in_a_study_file(talk, cli):
    write("study.toml", "# the author's own")
    status, _, said = talk(["4", "1", "3", "y"], "report", two_items(), "-o", "r.json")
    assert (status, Path("study.toml").read_text()) == (0, "# the author's own")
    assert repeated(said) == ["report", "study-2.toml", "-o", "r.json"]
    assert [item.scale for item in agreeport.analyze("study-2.toml").items] == ["nominal", "interval"]


def test_a_plain_file_gets_no_question(talk):
    rows_of(SEVERITY, LEVELS).to_csv("r.csv", index=False)
    status, _, said = talk([], "report", "r.csv", "-o", "r.json")
    assert (status, "?" in said, "again" in said) == (0, False, False)


@pytest.mark.parametrize("arguments", [["--no-input"], []], ids=["--no-input", "end of input"])
def test_without_answers_all_questions_are_listed_and_nothing_is_written(talk, arguments):
    status, printed, said = talk([], "report", awkward_file(), "-o", "r.docx", "--format", "json", *arguments)
    assert (status, Path("r.docx").exists()) == (2, False)
    assert "--raters Ann,Bob  (recommended)" in said
    assert "--missing 99  (recommended)" in said
    assert [(each["option"], each["recommended"]) for each in json.loads(printed)["questions"]] == [
        ("raters", ["Ann", "Bob"]),
        ("missing", ["99"]),
    ]


def test_a_script_gets_the_safe_default_and_a_notice(cli):
    status, _, said = cli("report", awkward_file(), "--raters", "Ann,Bob", "--missing", "99", "-o", "r.json")
    assert (status, tables()) == (0, {"rating": TABLE})
    assert "Scale: nominal, 1, 2, 3, 4. If these are ordered, give --scale ordinal." in said


def test_a_pilot_is_asked_about_too(talk):
    status, printed, _ = talk(["", "", "2"], "plan", awkward_file(), "--half-width", ".1", "--format", "json")
    assert (status, json.loads(printed)["n"]) == (0, agreeport.plan(rows_of(SEVERITY, LEVELS), half_width=0.1).n)


def uncommented(text, *starts):
    for start in starts:
        text = text.replace(f"# {start}", start, 1)
    return text


def test_init_writes_the_questions_into_the_study_file(cli):
    status, _, said = cli("init", awkward_file())
    text = Path("study.toml").read_text("utf-8")
    assert (status, text.count("# QUESTION: "), "Answer each QUESTION" in said) == (0, 2, True)
    assert "raters" not in tomllib.loads(text)
    write("study.toml", uncommented(text, 'raters = ["Ann", "Bob"]', 'missing = ["99"]'))
    assert agreeport.analyze("study.toml").item().table == tuple(map(tuple, SEVERITY))


def test_init_asks_under_each_item(cli):
    cli("init", two_items())
    topic, points = Path("study.toml").read_text("utf-8").split("[item.points]")
    answered = [uncommented(topic, 'scale = "nominal"'), uncommented(points, 'scale = "interval"')]
    write("study.toml", "[item.points]".join(answered))
    assert [item.scale for item in agreeport.analyze("study.toml").items] == ["nominal", "interval"]
