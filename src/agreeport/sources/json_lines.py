"""JSON Lines, or a JSON list of records."""

import json
import re
from typing import Any

from agreeport.core import limits
from agreeport.core.text import cell_text, clean
from agreeport.messages.errors import InputError
from agreeport.sources.columns import Column
from agreeport.sources.files import File
from agreeport.sources.grid import Grid
from agreeport.study.model import Dialect


def read(file: File, dialect: Dialect) -> list[Grid]:
    text = file.text(str(dialect.encoding)).strip()
    lines = [text] if text.startswith("[") else re.split("\r\n?|\n", text)
    records = [record for number, line in enumerate(lines, 1) for record in _records(line, number, file)]
    names = dict.fromkeys(name for record in records for name in record)
    limits.enforce(len(names) * len(records), 10 * limits.WORKBOOK_CELLS, "too_many_cells", source=file.name)
    columns = [Column.of(clean(name), [record.get(name) for record in records]) for name in names]
    return [Grid.named(file.name, file.stem, columns)]


def _records(line: str, number: int, file: File) -> list[dict[str, Any]]:
    try:
        found = json.loads(line) if line.strip() else []
        return [_flattened(record) for record in (found if isinstance(found, list) else [found])]
    except (ValueError, RecursionError, AttributeError):
        raise InputError("not_json_object", source=file.name, line=number) from None


def _flattened(record: dict[str, Any]) -> dict[str, Any]:
    """{"smile": {"r1": 1}} has the column `smile r1`."""
    flat = {}
    for name, value in record.items():
        for key, inner in value.items() if isinstance(value, dict) else [("", value)]:
            flat[f"{name} {key}".strip()] = _cell(inner)
    return flat


def _cell(value: Any) -> Any:
    if isinstance(value, list):
        return "; ".join(cell_text(_cell(each)) for each in value)
    return json.dumps(value, ensure_ascii=False) if isinstance(value, dict | bool) else value
