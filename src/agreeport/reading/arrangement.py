"""Where each rater's cells for an item lie, and their way from there into Ratings."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from agreeport.core import limits
from agreeport.core.ratings import MISSING, Ints, RaterCodes
from agreeport.core.text import header_key
from agreeport.messages.errors import InputError, suggestion
from agreeport.messages.notices import Notice
from agreeport.reading.cases import Keyed
from agreeport.reading.sheet import Column


@dataclass(frozen=True)
class Cells:
    """One rater's cells: these rows of the item's column number `column`."""

    rater: str
    column: int
    rows: Ints | slice = field(default_factory=lambda: slice(None))


@dataclass(frozen=True)
class RawItem:
    name: str
    keyed: Keyed
    columns: Sequence[Column]
    cells: Sequence[Cells]
    anonymous: bool = False


@dataclass(frozen=True)
class Arrangement:
    """`layout` holds the options that would find the same items again."""

    items: Sequence[RawItem]
    layout: Mapping[str, Any]
    notices: Sequence[Notice] = ()


def chosen_items(found: Iterable[str], wanted: Sequence[str], source: str) -> list[str]:
    by_key = {header_key(name): name for name in found}
    for name in wanted:
        if header_key(name) not in by_key:
            message = f"{source} has no item '{name}'. {suggestion(name, by_key.values())}"
            raise InputError(message, option="items", choices=by_key.values())
    names = list(dict.fromkeys(by_key[header_key(name)] for name in wanted) or by_key.values())
    limits.enforce(len(names), limits.ITEMS, "items", "Choose some with --items.", "items")
    return names


def rater_codes(item: RawItem, coded: Sequence[Ints]) -> tuple[dict[str, RaterCodes], int]:
    """Each rater's codes by case, and how many rows only repeated a rating."""
    of_row = item.keyed.of_row
    if of_row is None:
        return {cells.rater: RaterCodes(coded[cells.column]) for cells in item.cells}, 0
    by_rater, repeats = {}, []
    every_row = np.arange(len(of_row))
    for cells in item.cells:
        rows = every_row[cells.rows]
        rows = rows[coded[cells.column][rows] != MISSING]
        rows = rows[np.argsort(of_row[rows], kind="stable")]
        cases, codes = of_row[rows], coded[cells.column][rows]
        again = np.flatnonzero(cases[1:] == cases[:-1]) + 1
        if again.size:
            clashes = again[codes[again] != codes[again - 1]]
            if clashes.size:
                raise _two_answers(item, cells, int(rows[clashes[0] - 1]), int(rows[clashes[0]]))
            repeats.append(rows[again])
            cases, codes = np.delete(cases, again), np.delete(codes, again)
        by_rater[cells.rater] = RaterCodes(codes, cases)
    return by_rater, len(np.unique(np.concatenate(repeats))) if repeats else 0


def _two_answers(item: RawItem, cells: Cells, row: int, other: int) -> InputError:
    sheet, column, keyed = item.keyed.sheet, item.columns[cells.column], item.keyed
    assert keyed.of_row is not None
    codes = [(key, int(key.codes[keyed.of_row[row]])) for key in keyed.cases.keys]
    case = ", ".join(f"{key.name} {key.labels[code]}".strip() for key, code in codes if code != MISSING)
    return InputError(
        f"{cells.rater} gave two answers for {case}: '{column.cell(row)}' ({sheet.place(row)}) and "
        f"'{column.cell(other)}' ({sheet.place(other)}). Delete one. If they are different cases, give them different "
        "identifiers, or name every column that identifies a case with --case, or what cases are nested in with "
        "--cluster. If a column says who rated, or which item, name it with --rater-column or --item-column.",
        option="case",
        choices=[each.name for each in sheet.columns],
    )
