"""Opens a file of any supported format as sheets of cells."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from agreeport.core import limits
from agreeport.core.text import cell_text, clean
from agreeport.messages.errors import InputError
from agreeport.reading.delimited import read_delimited
from agreeport.reading.files import File
from agreeport.reading.framing import tidied
from agreeport.reading.sheet import Column, Declared, Sheet

_WORKBOOK_MARKS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


def read_file(file: File, sheets: Sequence[str] = ()) -> list[Sheet]:
    start = file.read(4)
    if not start:
        raise InputError(f"{file.name} is empty. It needs a header row, and a row for each case.")
    if start in _WORKBOOK_MARKS:
        from agreeport.reading.workbooks import read_workbook

        with damaged(file, "a workbook"):
            return read_workbook(file, sheets)
    if start == b"PAR1" or file.suffix == ".parquet":
        reader: Callable[[File], Sheet] = _read_parquet
    elif start.startswith(b"$FL") or file.suffix in (".sav", ".zsav", ".dta"):
        reader = _read_labelled
    elif file.suffix in (".jsonl", ".ndjson", ".json") or start.startswith(b'{"'):
        reader = _read_json
    else:
        reader = read_delimited
    return [replace(reader(file), label=file.stem)]


@contextmanager
def damaged(file: File, kind: str, advice: str = "Save it again, or as CSV.") -> Iterator[None]:
    """Turn a library's failure on a bad file, whatever its class, into a message."""
    try:
        yield
    except (InputError, MemoryError, KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # a panic in a Rust library is no Exception
        detail = clean(str(error))[:120].rstrip(".")
        raise InputError(f"{file.name} cannot be read as {kind} ({detail}). {advice}") from None


def _sheet(file: File, columns: Sequence[Column]) -> Sheet:
    size = len(columns[0].codes) if columns else 0
    return tidied(Sheet(file.name, tuple(columns), range(1, size + 1)))


def _read_parquet(file: File) -> Sheet:
    from pyarrow import parquet, types

    from agreeport.reading.arrow import column_from_arrow

    with damaged(file, "Parquet"), file.open() as stream:
        table = parquet.ParquetFile(stream).read()
        arrays = zip(table.column_names, table.columns, strict=True)
        columns = [column_from_arrow(clean(name), array) for name, array in arrays if not types.is_nested(array.type)]
    columns = [column for column in columns if not column.name.startswith("__index_level_")]
    return _sheet(file, [column.take(slice(None)) for column in columns])


def _read_json(file: File) -> Sheet:
    text = file.text().strip()
    records: list[dict[str, Any]] = []
    for number, line in enumerate([text] if text.startswith("[") else re.split("\r\n?|\n", text), 1):
        try:
            found = json.loads(line) if line.strip() else []
        except (ValueError, RecursionError):
            found = None
        found = found if isinstance(found, list) else [found]
        if not all(isinstance(record, dict) for record in found):
            raise InputError(f"{file.name}, line {number}, is not a JSON object. Each line must hold one row.")
        records += map(_flattened, found)
    names = dict.fromkeys(name for record in records for name in record)
    limits.enforce(len(names) * len(records), 10 * limits.WORKBOOK_CELLS, f"cells in {file.name}", "Save it as CSV.")
    return _sheet(file, [Column.of(clean(name), [record.get(name) for record in records]) for name in names])


def _flattened(record: dict[str, Any]) -> dict[str, Any]:
    """{"smile": {"r1": 1}} has the column `smile r1`."""
    flat = {}
    for name, value in record.items():
        for key, inner in value.items() if isinstance(value, dict) else [("", value)]:
            flat[f"{name} {key}".strip()] = json.dumps(inner) if isinstance(inner, list | dict | bool) else inner
    return flat


def _read_labelled(file: File) -> Sheet:
    import pyreadstat

    stata = file.suffix == ".dta"
    with damaged(file, "a Stata file" if stata else "an SPSS file"), file.open() as stream:
        read = pyreadstat.read_dta if stata else pyreadstat.read_sav
        data, meta = read(stream, output_format="dict", user_missing=not stata)
    return _sheet(file, [_labelled_column(name or "", list(cells), meta) for name, cells in data.items()])


def _labelled_column(name: str, cells: list[Any], meta: Any) -> Column:
    ranges = meta.missing_ranges.get(name, [])

    def absent(code: Any) -> bool:
        return code is None or any(
            type(code) is type(each["lo"]) and each["lo"] <= code <= each["hi"] for each in ranges
        )

    labels = {
        code: clean(label) for code, label in meta.variable_value_labels.get(name, {}).items() if not absent(code)
    }
    # Two codes with one label are still two categories.
    shown = {
        code: label if list(labels.values()).count(label) == 1 else f"{cell_text(code)}={label}"
        for code, label in labels.items()
        if label
    }
    texts = {code: "" if absent(code) else shown.get(code, cell_text(code)) for code in set(cells)}
    codes = {label: float(code) for code, label in shown.items() if not isinstance(code, str)}
    declared = Declared(codes, ordinal=meta.variable_measure.get(name) == "ordinal")
    return Column.of(clean(name), [texts[code] for code in cells], declared)
