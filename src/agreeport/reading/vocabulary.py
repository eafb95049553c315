"""The word lists in vocabulary.toml."""

import tomllib
from pathlib import Path
from typing import Any

_LISTS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))

CELLS: dict[str, frozenset[Any]] = {name: frozenset(each) for name, each in _LISTS["cells"].items()}
HEADERS: dict[str, frozenset[str]] = {name: frozenset(each) for name, each in _LISTS["headers"].items()}
ORDERED_STEMS = frozenset(_LISTS["order"]["stems"])
# For each scale, the step of each of its words; the first word of a step names it.
SCALES: list[dict[str, int]] = [
    {word: step for step, synonyms in enumerate(scale) for word in synonyms.split("|")}
    for scale in _LISTS["order"]["scales"]
]
