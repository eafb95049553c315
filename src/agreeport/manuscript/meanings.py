"""What a slot holds: which analysis, item and statistic. A marker keeps this as short checksums, and no names."""

import hashlib
from collections.abc import Sequence
from pathlib import Path
from string import ascii_lowercase, digits
from typing import Any, NamedTuple

from agreeport.analysis.summary import Item
from agreeport.core.text import header_key
from agreeport.sources.files import File
from agreeport.study.options import Options, names_a_file

_DIGITS = digits + ascii_lowercase
# The characters of each field. A bookmark's name, which must hold them all, has only 40.
_WIDTHS = {"number": 1, "source": 4, "design": 2, "subject": 3, "statistic": 3, "scale": 1, "request": 2}
PACKED = f"[0-9a-z]{{{sum(_WIDTHS.values())}}}"


def base36(number: int, width: int) -> str:
    return "".join(_DIGITS[number // 36**place % 36] for place in reversed(range(width)))


def _code(field: str, *values: object) -> str:
    return base36(int.from_bytes(hashlib.sha256(ascii(values).encode()).digest()), _WIDTHS[field])


class Meaning(NamedTuple):
    """`number` counts the analyses of a manuscript. `request` stands for the options that chose the statistic."""

    number: int
    source: str
    design: str
    subject: str
    statistic: str
    scale: str
    request: str

    @classmethod
    def unpacked(cls, text: str | None) -> "Meaning | None":
        """None for a marker of version 1, which holds no meaning."""
        if not text:
            return None
        codes, rest = [], text.lower()
        for width in _WIDTHS.values():
            codes.append(rest[:width])
            rest = rest[width:]
        return cls(int(codes[0], 36), *codes[1:])

    def packed(self) -> str:
        return base36(self.number, 1) + "".join(self[1:])


class Holding(NamedTuple):
    """What a name stands for in this report. `display` is the id of a single table or figure."""

    items: Sequence[Item]
    statistics: Sequence[str]
    display: str = ""


class Analysis:
    """The run that is filling the manuscript."""

    def __init__(self, files: Sequence[File], items: Sequence[Item], options: Options) -> None:
        self.items, self.options = items, options
        self._own = {header_key(name): own for name, own in options.item.items()}
        # The folder tells study1/ratings.csv from study2/ratings.csv. The rest of a path differs between computers.
        paths = [file.content.resolve() for file in files if isinstance(file.content, Path)]
        self.has_source = bool(paths)
        self.source = _code("source", sorted(path.parts[-2:] for path in paths), options.sheet, options.where)
        self.design = _code("design", [(item.name, sorted(item.raters), sorted(item.levels)) for item in items])

    def meaning(self, number: int, holding: Holding) -> Meaning:
        items = holding.items
        requests = [self._told(item, "primary", "weights", "scale", "levels") for item in items]
        return Meaning(
            number,
            self.source,
            self.design,
            _code("subject", sorted(header_key(item.name) for item in items), holding.display),
            _code("statistic", sorted(holding.statistics)),
            _code("scale", [item.scale for item in items]),
            _code("request", requests, list(map(_shows_a_choice, items))),
        )

    def asks_for(self, holding: Holding, old: Meaning | None, new: Meaning) -> bool:
        """Whether the options ask for another statistic. Those that stood at the last run ask for nothing new."""
        if old and old.request == new.request:
            return False
        if any(self._told(item, "primary", "weights") or _shows_a_choice(item) for item in holding.items):
            return True
        has_new_scale = old is None or old.scale != new.scale
        return has_new_scale and any(self._told(item, "scale", "levels") for item in holding.items)

    def _told(self, item: Item, *names: str) -> dict[str, Any]:
        own = self._own.get(header_key(item.name), {})
        values = {name: own.get(name, getattr(self.options, name)) for name in names}
        given = {name: value for name, value in values.items() if value is not None and str(value) != "()"}
        return {name: "file" if name == "weights" and names_a_file(value) else value for name, value in given.items()}


def _shows_a_choice(item: Item) -> bool:
    """A saved summary comes without its options, but shows this much of them."""
    return item.reason == "chosen" or item.lead.weights not in (None, "linear")
