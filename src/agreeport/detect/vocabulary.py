"""The word lists in vocabulary.toml."""

import tomllib
from pathlib import Path

_LISTS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))


def _entries(text: str) -> list[str]:
    return [" ".join(entry.split()) for entry in text.split(",")]


def _sets(section: str) -> dict[str, frozenset[str]]:
    return {name: frozenset(_entries(text)) for name, text in _LISTS[section].items()}


def _steps(line: str) -> dict[str, int]:
    return {word: step for step, synonyms in enumerate(_entries(line)) for word in synonyms.split("|")}


CELLS, HEADERS, ORDER = _sets("cells"), _sets("headers"), _sets("order")
NO_RATINGS = CELLS["missing"] | CELLS["no_answer"]
SENTINELS = frozenset(map(float, CELLS["sentinels"]))
# For each scale, the step of each of its words; the first word of a step names it.
SCALES = [_steps(line) for line in _LISTS["scales"]["known"].splitlines()]
OPPOSITES = [_steps(line) for line in _LISTS["scales"]["opposites"].splitlines()]
DEGREES = _steps(_LISTS["scales"]["degrees"])
ALPHABETS = _entries(_LISTS["text"]["alphabets"])
