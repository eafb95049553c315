"""The formats that agreeport reads. Each gives a Grid of cells with what the file declares, and guesses no role."""

from importlib import import_module
from typing import NamedTuple

from agreeport.messages.errors import InputError
from agreeport.sources.files import File
from agreeport.sources.grid import Grid
from agreeport.sources.impostors import OLD_CONTAINER, refuse_impostor
from agreeport.study.model import Dialect


class Format(NamedTuple):
    """`module` has `read(file, dialect)`, and is imported only when it is used. `options` are those that it heeds."""

    module: str
    options: tuple[str, ...] = ()
    marks: tuple[bytes, ...] = ()
    endings: tuple[str, ...] = ()

    def read(self, file: File, dialect: Dialect) -> list[Grid]:
        grids: list[Grid] = import_module(f"{__name__}.{self.module}").read(file, dialect)
        return grids


FORMATS = (
    Format("workbooks", ("sheet", "header_row"), marks=(b"PK\x03\x04", OLD_CONTAINER)),
    Format("parquet", marks=(b"PAR1",), endings=(".parquet",)),
    Format("labelled", marks=(b"$FL", b"<stata_dta>"), endings=(".sav", ".zsav", ".dta")),
    Format("json_lines", ("encoding",), marks=(b'{"',), endings=(".jsonl", ".ndjson", ".json")),
)
DELIMITED = Format("delimited", ("encoding", "delimiter", "header_row"))


def format_of(file: File) -> Format:
    """A file's first bytes count for more than its name."""
    start = file.read(512)
    if not start:
        raise InputError("empty", source=file.name)
    refuse_impostor(file, start)
    by_mark = (each for each in FORMATS if start.startswith(each.marks))
    by_ending = (each for each in FORMATS if file.suffix in each.endings)
    return next(by_mark, None) or next(by_ending, DELIMITED)
