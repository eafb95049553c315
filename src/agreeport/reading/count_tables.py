"""A k × k table of counts, with the first rater in its rows."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from agreeport.core import limits
from agreeport.core.ratings import Cases, Floats
from agreeport.core.text import common_start, fold, identity
from agreeport.messages.errors import InputError, quoted
from agreeport.reading.arrangement import Arrangement, Cells, RawItem
from agreeport.reading.cases import Keyed, counts_in
from agreeport.reading.numbers import looks_numeric
from agreeport.reading.rater_columns import has_rater_headers
from agreeport.reading.roles import header_role
from agreeport.reading.sheet import Column, Declared, Sheet
from agreeport.reading.vocabulary import CELLS
from agreeport.reading.wide import UNNAMED_ITEM
from agreeport.study.options import Options


def is_total(label: str) -> bool:
    return fold(label).removeprefix("row ").removeprefix("column ").rstrip(":") in CELLS["totals"]


def holds_counts(column: Column) -> bool:
    """Mostly numbers; a stray word among them is refused when the counts are read."""
    sample = column.values[:50]
    return 2 * sum(looks_numeric(value.strip()) for value in sample) >= len(sample)


def _shared_prefix(labels: Sequence[str]) -> str:
    """The `Rater 2: ` of `Rater 2: mild` and `Rater 2: severe`, or the `B ` of `B yes` and `B no`."""
    named = [label for label in labels if label and not is_total(label)]
    found = re.match(r".*[ :_=](?=.)", common_start(named) + "x") if len(named) > 1 else None
    rest = {label[found.end() :] for label in named} if found else set()
    return found[0] if found and not any(map(looks_numeric, rest)) and "" not in rest else ""


def _labels(texts: Sequence[str]) -> set[str]:
    keys = (
        identity(text.removeprefix(prefix))
        for prefix in [_shared_prefix(texts)]
        for text in texts
        if text and not is_total(text)
    )
    return {{"y": "yes", "n": "no"}.get(key, key) for key in keys}


def _stub(sheet: Sheet) -> tuple[Column, set[str], set[str]]:
    """The column whose values best match the other columns' headers; then those values and headers."""

    def candidate(column: Column) -> tuple[Column, set[str], set[str]]:
        headers = [other.name for other in sheet.columns if other is not column and holds_counts(other)]
        return column, _labels(column.values), _labels(headers)

    texts = [column for column in sheet.columns[1:] if not holds_counts(column)]
    return max(map(candidate, [sheet.columns[0], *texts[:5]]), key=lambda found: len(found[1] & found[2]))


def is_count_table(sheet: Sheet) -> bool:
    if sheet.bare or len(sheet.columns) < 3 or len(sheet) > min(limits.CATEGORIES, 2 * len(sheet.columns)) + 2:
        return False
    _, rows, columns = _stub(sheet)
    shared = rows & columns
    if any(map(looks_numeric, shared)):
        # Cases and raters may both be numbered, but then there are more cases.
        return len(shared) > 1 and len(rows ^ columns) <= (1 if len(shared) > 2 else 0)
    return len(shared) > 1 and len(shared) >= max(len(rows), len(columns)) / 2


def could_be_bare_table(sheet: Sheet) -> bool:
    filled = [column for column in sheet.columns if column.values]
    if len(sheet) != len(filled) or header_role(filled[0].name) == "case" or has_rater_headers(filled, ()):
        return False
    return not is_count_table(sheet) and all(
        value.strip().isdecimal() for column in sheet.columns for value in column.values
    )


def bare_levels(count: int, options: Options) -> list[str]:
    if options.levels and len(options.levels) != count:
        raise InputError(f"--levels has {len(options.levels)} names for {count} categories.", option="levels")
    return list(options.levels) or [str(level + 1) for level in range(count)]


def count_grid(sheet: Sheet, columns: Sequence[Column]) -> tuple[Floats, list[str]]:
    """The counts and their headers, less a column of totals, which must add up."""
    limits.enforce(len(columns), limits.CATEGORIES + 1, "columns of counts", "Is --layout right?", "layout")
    totals = [column for column in columns if is_total(column.name) or (not column.name and column is columns[-1])]
    kept = [column for column in columns if not any(column is total for total in totals)]
    if len(kept) < 2:
        raise InputError(f"{sheet.source} needs a column of counts for each category.", option="layout")
    grid = np.column_stack([counts_in(column, sheet, blank_is_zero=True) for column in kept])
    for total in totals:
        wrong = grid.sum(1) != counts_in(total, sheet, blank_is_zero=True)
        if wrong.any():
            raise InputError(f"{sheet.place(int(wrong.argmax()))}: the counts do not add up to the row's total.")
    return grid, [column.name for column in kept]


def arrange_table(sheet: Sheet, options: Options) -> Arrangement:
    for option in ("by", "cluster", "count", "case"):
        if getattr(options, option):
            raise InputError(f"A count table has no column for --{option}.", option=option)
    if options.raters and len(options.raters) != 2:
        raise InputError("A count table has two raters: that of the rows, then that of the columns.", option="raters")
    corner = ""
    if sheet.bare or (len(sheet.columns) == len(sheet) and all(map(holds_counts, sheet.columns))):
        grid, names = count_grid(sheet, sheet.columns)
        grid = grid[:-1] if len(grid) == len(names) + 1 and (grid[:-1].sum(0) == grid[-1]).all() else grid
        if len(grid) != len(names):
            raise InputError(f"A count table without labels must be square; this one is {len(grid)} × {len(names)}.")
        row_levels = column_levels = bare_levels(len(grid), options) if sheet.bare else names
    else:
        stub, first = _stub(sheet)[0], sheet.columns[0]
        # SPSS names the first rater in a column before the stub.
        corner = stub.name or (first.values[0] if first is not stub and first.values else "")
        grid, row_levels, column_levels = _labelled_counts(sheet, stub)
    spanner, prefixes = sheet.spanner, [_shared_prefix(levels) for levels in (row_levels, column_levels)]
    if fold(prefixes[0]) != fold(prefixes[1]):  # the labels carry the raters' names
        row_levels = [level.removeprefix(prefixes[0]) for level in row_levels]
        column_levels = [level.removeprefix(prefixes[1]) for level in column_levels]
        corner, spanner = (prefix.strip(" :_=") for prefix in prefixes)
    raters = list(options.raters) or _raters(corner, spanner)

    rows, places = np.indices(grid.shape).reshape(2, -1)
    declared = Declared(order=tuple(row_levels if len(row_levels) >= len(column_levels) else column_levels))
    pair = (Column(raters[0], row_levels, rows, declared), Column(raters[1], column_levels, places, declared))
    pairs = replace(sheet, columns=pair, lines=np.asarray(sheet.lines)[rows])
    keyed = Keyed(pairs, Cases(grid.size, frequencies=grid.ravel()), None)
    item = RawItem(UNNAMED_ITEM, keyed, pair, [Cells(rater, i) for i, rater in enumerate(raters)])
    return Arrangement([item], {"layout": "table", "raters": raters})


def _labelled_counts(sheet: Sheet, stub: Column) -> tuple[Floats, list[str], list[str]]:
    labels = [stub.cell(row) for row in range(len(sheet))]
    counted = [c for c in sheet.columns if c is not stub and (holds_counts(c) or identity(c.name) in _labels(labels))]
    grid, column_levels = count_grid(sheet, counted)
    unlabelled_total = not labels[-1] and (grid[:-1].sum(0) == grid[-1]).all()
    kept = [row for row, label in enumerate(labels[: -1 if unlabelled_total else None]) if not is_total(label)]
    row_levels = [labels[row] for row in kept]
    for levels in (row_levels, column_levels):
        if len(_labels(levels)) < len(levels):
            raise InputError(f"Each row and column of the table in {sheet.source} needs a label of its own.")
    if not _labels(row_levels) & _labels(column_levels):
        message = f"The rows of {sheet.source} ({quoted(row_levels, 4)}) and its columns ({quoted(column_levels, 4)})"
        raise InputError(f"{message} must have the same labels to be a count table.", option="layout")
    return grid[kept], row_levels, column_levels


def _raters(corner: str, spanner: str) -> list[str]:
    names = [corner, spanner] if spanner else [name.strip() for name in corner.replace("\\", "/").split("/")]
    return names if len(names) == 2 and all(names) and names[0] != names[1] else ["rater 1", "rater 2"]
