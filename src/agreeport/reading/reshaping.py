"""Layouts that are first turned into rows of ratings: count tables, counts per category, raters in rows."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from agreeport import limits
from agreeport.errors import InputError, quoted
from agreeport.options import Options
from agreeport.ratings import MISSING, Cases, Floats, code_type
from agreeport.reading.arrangement import Arrangement, Cells, RawItem
from agreeport.reading.cases import Keyed, counts_in, key_rows
from agreeport.reading.long import arrange_long, rater_columns
from agreeport.reading.numbers import looks_numeric
from agreeport.reading.roles import is_distinct, roles_of
from agreeport.reading.sheet import Column, Declared, Sheet
from agreeport.reading.text import fold, identity
from agreeport.reading.vocabulary import CELLS
from agreeport.reading.wide import UNNAMED_ITEM

_MOST_SLOTS = 200_000_000


def _is_total(header: str) -> bool:
    return fold(header).removeprefix("row ") in CELLS["totals"]


def _holds_counts(column: Column) -> bool:
    return all(looks_numeric(value.strip()) for value in column.values[:50])


def _table_parts(sheet: Sheet) -> tuple[Column, list[Column]]:
    """The stub and the columns of counts. SPSS puts the first rater's name in a column before the stub."""
    named_beside = len(sheet.columns) > 3 and not sheet.columns[1].name and len(sheet.columns[0].values) == 1
    stub, *counts = sheet.columns[named_beside:]
    return replace(stub, name=sheet.columns[0].values[0] if named_beside else stub.name), counts


def is_count_table(sheet: Sheet) -> bool:
    if sheet.bare or len(sheet.columns) < 3 or len(sheet) > limits.CATEGORIES + 1:
        return False
    stub, counts = _table_parts(sheet)
    if not is_distinct(stub) or not all(map(_holds_counts, counts)):
        return False
    rows = {identity(value) for value in stub.values}
    columns = {identity(column.name) for column in counts if not _is_total(column.name)}
    shared = rows & columns
    if any(map(looks_numeric, shared)):
        return rows == columns
    return len(shared) > 1 and len(shared) >= max(len(rows), len(columns)) / 2


def could_be_bare_table(sheet: Sheet) -> bool:
    square = sheet.bare and len(sheet) == len(sheet.columns)
    return square and all(value.strip().isdecimal() for column in sheet.columns for value in column.values)


def _bare_levels(count: int, options: Options) -> list[str]:
    if options.levels and len(options.levels) != count:
        raise InputError(f"--levels has {len(options.levels)} names for {count} categories.", option="levels")
    return list(options.levels) or [str(level + 1) for level in range(count)]


def _count_grid(sheet: Sheet, columns: Sequence[Column]) -> tuple[Floats, list[str]]:
    """The counts and their headers, less a column of totals, which must add up."""
    limits.enforce(len(columns), limits.CATEGORIES + 1, "columns of counts", "Is --layout right?", "layout")
    if len(columns) < 2:
        raise InputError(f"{sheet.source} needs a column of counts for each category.", option="layout")
    grid = np.column_stack([counts_in(column, sheet, blank_is_zero=True) for column in columns])
    names, last = [column.name for column in columns], columns[-1].name
    adds_up = grid[:, :-1].sum(1) == grid[:, -1]
    if len(names) > 2 and (_is_total(last) or (not last and adds_up.all())):
        if not adds_up.all():
            raise InputError(f"{sheet.place(int(adds_up.argmin()))}: the counts do not add up to '{last}'.")
        return grid[:, :-1], names[:-1]
    return grid, names


def arrange_table(sheet: Sheet, options: Options) -> Arrangement:
    for option in ("by", "cluster", "count", "case"):
        if getattr(options, option):
            raise InputError(f"A count table has no column for --{option}.", option=option)
    raters = ["rater 1", "rater 2"]
    if sheet.bare or (len(sheet.columns) == len(sheet) and all(map(_holds_counts, sheet.columns))):
        grid, names = _count_grid(sheet, sheet.columns)
        if len(grid) != len(names):
            raise InputError(f"A count table without labels must be square; this one is {len(grid)} × {len(names)}.")
        row_levels = column_levels = _bare_levels(len(grid), options) if sheet.bare else names
    else:
        stub, columns = _table_parts(sheet)
        grid, column_levels = _count_grid(sheet, columns)
        row_levels = [stub.cell(row) for row in range(len(sheet))]
        if row_levels[-1] == "" and (grid[:-1].sum(0) == grid[-1]).all():
            grid, row_levels = grid[:-1], row_levels[:-1]
        for levels in (row_levels, column_levels):
            if "" in levels or len({fold(level) for level in levels}) < len(levels):
                raise InputError(f"Each row and column of the table in {sheet.source} needs a label of its own.")
        if not {identity(level) for level in row_levels} & {identity(level) for level in column_levels}:
            message = (
                f"The rows of {sheet.source} ({quoted(row_levels, 4)}) and its columns ({quoted(column_levels, 4)})"
            )
            raise InputError(f"{message} must have the same labels to be a count table.", option="layout")
        raters = _table_raters(stub.name, sheet.spanner) or raters
    if options.raters and len(options.raters) != 2:
        raise InputError("A count table has two raters: that of the rows, then that of the columns.", option="raters")
    raters = list(options.raters) or raters

    rows, places = np.indices(grid.shape).reshape(2, -1)
    declared = Declared(order=tuple(row_levels if len(row_levels) >= len(column_levels) else column_levels))
    pair = (Column(raters[0], row_levels, rows, declared), Column(raters[1], column_levels, places, declared))
    pairs = replace(sheet, columns=pair, lines=np.asarray(sheet.lines)[rows])
    keyed = Keyed(pairs, Cases(grid.size, frequencies=grid.ravel()), None)
    item = RawItem(UNNAMED_ITEM, keyed, pair, [Cells(rater, i) for i, rater in enumerate(raters)])
    return Arrangement([item], {"layout": "table", "raters": raters})


def _table_raters(corner: str, spanner: str) -> list[str] | None:
    names = [name.strip() for name in corner.replace("\\", "/").split("/")] if not spanner else [corner, spanner]
    return names if len(names) == 2 and all(names) and names[0] != names[1] else None


def _count_columns(sheet: Sheet, options: Options) -> list[Column]:
    reserved = {sheet.column(name, "case").name for name in (*options.case, options.by, options.cluster) if name}
    roles = ["ratings"] * len(sheet.columns) if sheet.bare else roles_of(sheet)
    columns = list(zip(sheet.columns, roles, strict=True))
    # A category may well be called "no" or "agree", so only the leading columns can be identifiers.
    start = next((i for i, (column, role) in enumerate(columns) if _is_category(column, role)), len(columns))
    return [column for column, _ in columns[start:] if column.name not in reserved and _holds_counts(column)]


def _is_category(column: Column, role: str) -> bool:
    return _holds_counts(column) and (role not in ("case", "index", "context") or fold(column.name) == "no")


def rows_have_one_sum(sheet: Sheet, options: Options) -> bool:
    """The mark of counts per category, which ratings show only by a rare accident."""
    if len(sheet) < 8 or len(sheet.columns) > limits.CATEGORIES:
        return False
    head = sheet.take(np.arange(min(len(sheet), 40))) if len(sheet.columns) < 40 else None
    columns = [c for c in _count_columns(head, options) if not _is_total(c.name)] if head else []
    if len(columns) < 2 or not all(value.strip().isdecimal() for column in columns for value in column.values):
        return False
    grid = np.array([[int(column.cell(row)[:12] or 0) for column in columns] for row in range(len(columns[0].codes))])
    return len(set(grid.sum(1))) == 1 and grid.sum(1)[0] > 1 and grid.min() == 0 and len(np.unique(grid, axis=0)) > 1


def arrange_counts(sheet: Sheet, options: Options) -> Arrangement:
    keyed = key_rows(sheet, (), options, {}, rows_are_cases=True)
    columns = [c for c in _count_columns(keyed.sheet, options) if c.name != options.count]
    grid, levels = _count_grid(keyed.sheet, columns)
    levels = _bare_levels(len(levels), options) if sheet.bare else levels
    slots = max(int(grid.sum(1).max()), 2)
    limits.enforce(slots, limits.RATERS, "ratings of one case", "Are these counts per category?", "layout")
    limits.enforce(slots * len(grid), _MOST_SLOTS, "cases times raters", "Are these counts per category?", "layout")
    ends, declared = grid.cumsum(1), Declared(order=tuple(levels))
    slotted = []
    for slot in range(slots):
        codes = (ends <= slot).sum(1).astype(code_type(len(levels) + 1))
        codes[codes == len(levels)] = MISSING
        slotted.append(Column(str(slot + 1), levels, codes, declared))
    item = RawItem(UNNAMED_ITEM, keyed, slotted, [Cells(str(i + 1), i) for i in range(slots)], anonymous=True)
    return Arrangement([item], {"layout": "counts"})


def has_raters_in_rows(sheet: Sheet) -> bool:
    first = sheet.columns[0]
    called_raters = any(first is column for column in rater_columns(sheet))
    return called_raters and is_distinct(first) and 2 <= len(sheet) < len(sheet.columns) - 1


def arrange_raters_in_rows(sheet: Sheet, options: Options) -> Arrangement:
    who = sheet.column(options.rater_column, "rater_column") if options.rater_column else sheet.columns[0]
    if sheet.bare and all(map(looks_numeric, who.values)):
        who = Column.of("rater", [str(row + 1) for row in range(len(sheet))])
    cases = [column for column in sheet.columns if column is not who and not _is_total(column.name)]
    if not cases:
        raise InputError(f"{sheet.source} needs a column for each case, after the raters' names.", option="layout")
    names = [column.name or f"column {place + 2}" for place, column in enumerate(cases)]
    columns = (
        Column("case", names, np.repeat(np.arange(len(cases)), len(sheet))),
        replace(who, name="rater", codes=np.tile(who.codes, len(cases))),
        Column.stacked(UNNAMED_ITEM, cases),
    )
    rows = replace(sheet, columns=columns, lines=np.tile(np.asarray(sheet.lines), len(cases)), bare=False, files=None)
    told = replace(options, rater_column="rater", case=("case",), items=(UNNAMED_ITEM,))
    return replace(arrange_long(rows, told, raters_in_order=True), layout={"layout": "raters-in-rows"})
