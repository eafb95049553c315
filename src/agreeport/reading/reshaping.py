"""Layouts that are first turned into rows of ratings: counts per category, and raters in rows."""

from collections import Counter
from dataclasses import replace

import numpy as np

from agreeport.core import limits
from agreeport.core.ratings import MISSING, code_type
from agreeport.core.text import fold, words
from agreeport.messages.errors import InputError
from agreeport.messages.notices import notice
from agreeport.reading.arrangement import Arrangement, Cells, RawItem
from agreeport.reading.cases import key_rows
from agreeport.reading.count_tables import bare_levels, count_grid, holds_counts, is_total
from agreeport.reading.long import arrange_long, rater_columns
from agreeport.reading.numbers import looks_numeric
from agreeport.reading.rater_columns import series_stem
from agreeport.reading.roles import is_distinct, is_prose, roles_of
from agreeport.reading.sheet import Column, Declared, Sheet
from agreeport.reading.wide import UNNAMED_ITEM
from agreeport.study.options import Options

_MOST_SLOTS = 200_000_000


def _count_columns(sheet: Sheet, options: Options) -> list[Column]:
    reserved = {sheet.column(name, "case").name for name in (*options.case, options.by, options.cluster) if name}
    roles = ["ratings"] * len(sheet.columns) if sheet.bare else roles_of(sheet)
    columns = list(zip(sheet.columns, roles, strict=True))
    # A category may well be called "no" or "agree", so only the leading columns can be identifiers.
    start = next((i for i, (column, role) in enumerate(columns) if _is_category(column, role)), len(columns))
    return [column for column, _ in columns[start:] if column.name not in reserved and holds_counts(column)]


def _is_category(column: Column, role: str) -> bool:
    return holds_counts(column) and (role not in ("case", "index", "context") or fold(column.name) == "no")


def rows_have_one_sum(sheet: Sheet, options: Options) -> bool:
    """The mark of counts per category, which ratings show only by a rare accident."""
    if len(sheet) < 8 or len(sheet.columns) > limits.CATEGORIES:
        return False
    head = sheet.take(np.arange(min(len(sheet), 40))) if len(sheet.columns) < 40 else None
    columns = [c for c in _count_columns(head, options) if not is_total(c.name)] if head else []
    if len(columns) < 2 or not all(value.strip().isdecimal() for column in columns for value in column.values):
        return False
    grid = np.array([[int(column.cell(row)[:12] or 0) for column in columns] for row in range(len(columns[0].codes))])
    usual = grid[grid.sum(1) == np.median(grid.sum(1))]
    return bool(len(usual) >= 0.8 * len(grid) and usual[0].sum() > 1 and usual.min() == 0 and (usual != usual[0]).any())


def arrange_counts(sheet: Sheet, options: Options) -> Arrangement:
    keyed = key_rows(sheet, (), options, {}, rows_are_cases=True)
    columns = [c for c in _count_columns(keyed.sheet, options) if c.name != options.count]
    grid, levels = count_grid(keyed.sheet, columns)
    levels = bare_levels(len(levels), options) if sheet.bare else levels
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


def _rater_names(sheet: Sheet, options: Options) -> Column:
    if options.rater_column:
        return sheet.column(options.rater_column, "rater_column")
    named = [*rater_columns(sheet), *(c for c in sheet.columns if words(c.name)[-1:] in (("name",), ("id",)))]
    first = next((column for column in named if is_distinct(column)), sheet.columns[0])
    if is_distinct(first) and not (sheet.bare and all(map(looks_numeric, first.values))) and not is_prose(first):
        return first
    return Column.of("rater", [str(row + 1) for row in range(len(sheet))])


def arrange_raters_in_rows(sheet: Sheet, options: Options) -> Arrangement:
    if options.items:
        raise InputError(
            "With a row for each rater, there is one item. --case picks among the columns.", option="items"
        )
    roles = dict(zip(map(id, sheet.columns), roles_of(sheet), strict=True))
    who = _rater_names(sheet, options)
    cases = [sheet.column(name, "case") for name in options.case]
    if not cases:
        cases = [
            c for c in sheet.columns if c is not who and roles[id(c)] in ("ratings", "index") and not is_total(c.name)
        ]
        stem, members = Counter(map(series_stem, cases)).most_common(1)[0] if cases else (None, 0)
        if stem is not None and members >= 2 * len(cases) / 3:
            cases = [column for column in cases if series_stem(column) == stem]
    if not cases:
        raise InputError(f"{sheet.source} needs a column for each case, after the raters' names.", option="layout")
    taken = {id(column) for column in (who, *cases)}
    if unused := [column.name for column in sheet.columns if id(column) not in taken and not options.case]:
        sheet = replace(sheet, notices=(*sheet.notices, notice("unused_columns", columns=unused, option="case")))
    names = [column.name or f"column {place + 2}" for place, column in enumerate(cases)]
    columns = (
        Column("case", names, np.repeat(np.arange(len(cases)), len(sheet))),
        replace(who, name="rater", codes=np.tile(who.codes, len(cases))),
        Column.stacked(UNNAMED_ITEM, cases),
    )
    rows = replace(sheet, columns=columns, lines=np.tile(np.asarray(sheet.lines), len(cases)), bare=False, files=None)
    told = replace(options, rater_column="rater", case=("case",), items=(UNNAMED_ITEM,))
    return replace(
        arrange_long(rows, told, raters_in_order=True), layout={"layout": "raters-in-rows", "case": list(options.case)}
    )
