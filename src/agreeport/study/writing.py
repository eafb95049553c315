"""Writes a commented study file from what the ratings hold."""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from agreeport.core.ratings import Dataset, Ratings
from agreeport.core.text import words
from agreeport.messages.errors import InputError
from agreeport.reading.vocabulary import HEADERS
from agreeport.study.options import DEFAULTS, REPORT_GROUPS, SPECS, Options, in_groups
from agreeport.study.reading import FORMAT

# Shown as comments, ready to be filled in, when the user has not set them.
_OFFERED: dict[str, Any] = {
    "missing": ["99"],
    "weights": "quadratic",
    "statistics": ["gwet_ac1", "categories"],
    "benchmarks": "altman",
    "figures": True,
    "paper": "a4",
}
_BLANKS: dict[str, Any] = {
    "rated": "",
    "independent": False,
    "blinded_to": "",
    "training": "",
    "sampling": "",
    "weights_chosen": "",
}


def _toml(value: Any) -> str:
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_toml, value))}]"
    if not isinstance(value, str | int | float):
        raise InputError(
            "A study file can name weights, or a file of them, but cannot hold a matrix.", option="weights"
        )
    return json.dumps(value, ensure_ascii=False).replace("\x7f", "\\u007f")


def _nouns(dataset: Dataset, options: Options) -> dict[str, Any]:
    """Nouns that the headers give away, such as clinician in `clinician_a`."""
    layout, first = dataset.layout, dataset.items[0]
    in_every_name = set.intersection(*(set(words(name)) for name in first.raters)) | set(
        words(layout.get("rater_column", ""))
    )
    key = words(layout["case"][-1]) if layout.get("case") else ()
    found = {
        "rater_noun": min(in_every_name & HEADERS["rater"], default=DEFAULTS.rater_noun),
        "case_noun": min(
            set(key) & HEADERS["case"] - {"index", "row", "pid", "pmid", "subj", "item"}, default=DEFAULTS.case_noun
        ),
    }
    return {name: noun for name, noun in found.items() if getattr(options, name) == getattr(DEFAULTS, name)}


def _scale_lines(item: Ratings, given: Mapping[str, Any]) -> Iterator[str]:
    """A nominal scale's levels stay a comment: they are in no order, and --scale ordinal must not adopt them."""
    scale = item.scale
    if scale.kind == "nominal" and "levels" not in given:
        yield f'{"" if "scale" in given else "# "}scale = "nominal"'
        yield f"# levels = {_toml(scale.levels)}  # if these are ordered, put them lowest first and remove the first #"
    else:
        yield f"scale = {_toml(scale.kind)}"
        if levels := given.get("levels", scale.levels):
            yield f"levels = {_toml(levels)}" + "  # lowest first" * (scale.kind != "nominal")


def study_text(dataset: Dataset, options: Options, files: Sequence[str], nouns: bool = True) -> str:
    """Paths in `files` and in `options` are written as they are."""
    given = {name: value for name in SPECS if (value := getattr(options, name)) != getattr(DEFAULTS, name)}
    values = {"rater_noun": options.rater_noun, "case_noun": options.case_noun} | _BLANKS | given | dict(dataset.layout)
    values |= _nouns(dataset, options) if nouns else {}
    single = len(dataset.items) == 1
    lines = [
        "# Make the report with: agreeport report THIS_FILE -o results.docx",
        "# A line that starts with # has no effect. Options on the command line override this file.",
        f"format = {FORMAT}",
        f"files = {_toml(list(files))}  # relative to this file",
    ]
    for group in REPORT_GROUPS:
        lines += ["", f"# --- {group} ---"]
        if group == "Scale" and single and not options.item:
            lines += _scale_lines(dataset.items[0], given)
        for name in in_groups(group):
            if name not in ("scale", "levels") and (name in values or name in _OFFERED):
                choices = f" One of: {', '.join(SPECS[name].choices)}." if SPECS[name].choices else ""
                setting = f"{name} = {_toml(values[name])}" if name in values else f"# {name} = {_toml(_OFFERED[name])}"
                lines += [f"# {SPECS[name].help}{choices}", setting]
    for item in () if single and not options.item else dataset.items:
        own = item.settings
        lines += ["", f"[item.{item.name if re.fullmatch(r'[A-Za-z0-9_-]+', item.name) else _toml(item.name)}]"]
        lines += [f"name = {_toml(own.get('name', ''))}  # as the report should print it"]
        lines += [f"group = {_toml(own.get('group', ''))}  # a heading in the table of items"]
        lines += _scale_lines(item, given | dict(own))
        lines += [f"{name} = {_toml(own[name])}" for name in ("weights", "missing", "primary") if name in own]
    return "\n".join(lines) + "\n"
