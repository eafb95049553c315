"""A row for each case and rater, with a column that says who rated."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from agreeport.core import limits
from agreeport.core.ratings import MISSING, Factor, Ints
from agreeport.core.text import identity
from agreeport.messages.errors import InputError, as_argument, quoted, suggestion
from agreeport.messages.notices import Notice, notice
from agreeport.reading.arrangement import Arrangement, Cells, RawItem, chosen_items
from agreeport.reading.cases import combine, filled_down, key_rows, tell_rows_apart
from agreeport.reading.roles import Role, header_role, is_called, roles_of
from agreeport.reading.sheet import Column, Sheet
from agreeport.study.options import Options

_MOST_UNMATCHED_NAMED = 5


def rater_columns(sheet: Sheet) -> list[Column]:
    return [column for column in sheet.columns if is_called(column.name, "rater") and column.values]


def arrange_long(
    sheet: Sheet, options: Options, raters_in_order: bool = False, identifiers: Sequence[str] = ()
) -> Arrangement:
    """`identifiers` are columns known to identify cases, whatever their headers."""
    if options.count:
        raise InputError("--count needs a column for each rater, not a row for each rating.", option="count")
    who = _rater_column(sheet, options).name
    taken = {
        who,
        *(sheet.column(n, each).name for each in ("cluster", "by", "item_column") if (n := getattr(options, each))),
    }
    named_items = [] if options.item_column else [column.name for name in options.items for column in sheet.find(name)]
    spare: list[tuple[Column, Role]] = [
        (column, "case" if column.name in identifiers else role)
        for column, role in zip(sheet.columns, roles_of(sheet), strict=True)
        if column.values and column.name not in taken
    ]
    which = options.item_column or _item_column(sheet, spare, who, options)
    spare = [(column, role) for column, role in spare if column.name != which]
    sheet = filled_down(sheet, [who, *([which] if which else [])])
    key = [sheet.column(name, "case").name for name in options.case]
    key = key or _key(
        sheet, [each for each in spare if each[0].name not in named_items], [*taken, *filter(None, [which])]
    )
    sheet = filled_down(sheet, key)
    spare = [(column, role) for column, role in spare if column.name not in key]
    rated = [column.name for column, role in spare if role in ("ratings", "derived") or column.name in named_items]
    if not rated:
        names = [column.name for column, _ in spare]
        message = f"{sheet.source} has no column of ratings beside its cases and raters. Name it with --items; or, if "
        message += "raters have columns of their own, add --layout wide and --raters."
        raise InputError(message, option="items", choices=names)
    sheet = _only_raters(sheet, who, options)

    if which:
        items = _items_in_rows(sheet, which, rated, who, key, options)
    else:
        rated = chosen_items(rated, options.items, sheet.source)
        items = _items_in_columns(sheet, rated, who, key, options, raters_in_order)
    notices = _unmatched(items[0])
    if (
        unused := []
        if options.items
        else [column.name for column, _ in spare if column.name not in rated and column.name]
    ):
        notices.append(notice("unused_columns", columns=unused, option="items"))
    layout = {"layout": "long", "rater_column": who, "item_column": which, "case": key, "raters": list(options.raters)}
    return Arrangement(items, layout | {"items": [item.name for item in items]}, notices)


def _rater_column(sheet: Sheet, options: Options) -> Column:
    if options.rater_column:
        return sheet.column(options.rater_column, "rater_column")
    found = rater_columns(sheet)
    if len(found) != 1:
        names = [column.name for column in sheet.columns]
        message = f"Which column of {sheet.source} says who rated, among {quoted(names)}? Add --rater-column."
        raise InputError(message, option="rater_column", choices=names)
    return found[0]


def _item_column(sheet: Sheet, spare: list[tuple[Column, Role]], who: str, options: Options) -> str | None:
    """A column such as `variable`, when cases have other identifiers and only one column holds ratings."""
    named = [column for column, _ in spare if is_called(column.name, "item") and column.name not in options.case]
    rest = [(column, role) for column, role in spare if not any(column is each for each in named)]
    key = [sheet.column(name, "case") for name in options.case] or [column for column, role in rest if role == "case"]
    values = [column for column, role in rest if role == "ratings" and not any(column is each for each in key)]
    if len(named) != 1 or not key or len(values) != 1 or tell_rows_apart([*key, sheet.column(who, "case")]):
        return None
    return named[0].name


def _key(sheet: Sheet, spare: list[tuple[Column, Role]], given: list[str]) -> list[str]:
    """An identifier that never repeats numbers the rows, and cannot join raters."""
    key = [column.name for column, role in spare if role == "case" and len(column.names.labels) < len(sheet)]
    if not key:
        names = [column.name for column in sheet.columns if column.name not in given]
        raise InputError(
            f"Which column of {sheet.source} identifies the case, among {quoted(names)}? Add --case. "
            "It must hold the same value for each rater of a case. If raters have columns, name them with --raters.",
            option="case",
            choices=names,
        )
    _require_agreeing_keys(sheet, key, given)
    context = [column.name for column, role in spare if role == "context"]
    for count in range(len(context) + 1):
        trial = filled_down(sheet, [*key, *context[:count]])
        if tell_rows_apart([trial.column(name, "case") for name in (*given, *key, *context[:count])]):
            return [*context[:count], *key]
    return [*context, *key]


def _require_agreeing_keys(sheet: Sheet, key: list[str], given: list[str]) -> None:
    """A coded variable called `target` or `subject` would, as part of the key, drop every disagreement."""
    if len(key) < 2:
        return
    filled = filled_down(sheet, key)
    columns = [filled.column(name, "case") for name in key]
    cases = combine([column.names for column in columns])[1]
    for alone in columns:
        if (
            tell_rows_apart([alone, *(filled.column(name, "case") for name in given)])
            and len(alone.names.labels) < cases
        ):
            others = [column.name for column in columns if column is not alone]
            raise InputError(
                f"In {sheet.source}, raters differ on {quoted(others)} for the same '{alone.name}'. Name the columns "
                f"that identify a case with --case, such as --case {as_argument([alone.name])}; and the coded ones "
                "with --items.",
                option="case",
                choices=key,
            )


def _only_raters(sheet: Sheet, who: str, options: Options) -> Sheet:
    raters = sheet.column(who, "rater_column").names
    if not options.raters:
        settled = [code for code, label in enumerate(raters.labels[:100]) if header_role(label) == "consensus"]
        if not settled or len(raters.labels) - len(settled) < 2:
            return sheet
        said = notice("not_a_rater", names=[raters.labels[code] for code in settled])
        return replace(sheet.take(~np.isin(raters.codes, settled)), notices=(*sheet.notices, said))
    codes = {identity(label): code for code, label in enumerate(raters.labels)}
    for name in options.raters:
        if identity(name) not in codes:
            message = f"{sheet.source} has no rater '{name}'. {suggestion(name, raters.labels)}"
            raise InputError(message, option="raters", choices=raters.labels)
    return sheet.take(np.isin(raters.codes, [MISSING, *(codes[identity(name)] for name in options.raters)]))


def _rows_by_label(factor: Factor) -> dict[str, Ints]:
    order = np.argsort(factor.codes, kind="stable")
    starts = np.searchsorted(factor.codes[order], np.arange(len(factor.labels) + 1))
    return {label: order[starts[code] : starts[code + 1]] for code, label in enumerate(factor.labels)}


def _items_in_columns(
    sheet: Sheet, names: list[str], who: str, key: list[str], options: Options, raters_in_order: bool
) -> list[RawItem]:
    required = {who: "no_rater"} | dict.fromkeys(key, "no_case")
    keyed = key_rows(sheet, key, options, required, rows_are_cases=False)
    if keyed.of_row is None:
        raise InputError("--case must name a column besides those of --cluster and --by.", option="case")
    column = keyed.sheet.column(who, "rater_column")
    raters = column.names if raters_in_order else column.sorted_names()
    limits.enforce(len(raters.labels), limits.RATERS, f"raters in '{who}'", "Is it the right column?", "rater_column")
    cells = [Cells(rater, 0, rows) for rater, rows in _rows_by_label(raters).items()]
    if options.raters:
        asked = [identity(name) for name in options.raters]
        cells.sort(key=lambda each: asked.index(identity(each.rater)))
    if len(cells) < 2:
        message = f"{sheet.source} holds one rater, {quoted(raters.labels)}. Agreement needs two or more."
        raise InputError(message, option="raters")
    by_name = {column.name: column for column in keyed.sheet.columns}
    if len(by_name) < len(keyed.sheet.columns):
        by_name = {name: keyed.sheet.column(name, "items") for name in names}
    return [RawItem(name, keyed, [by_name[name]], cells) for name in names]


def _items_in_rows(
    sheet: Sheet, which: str, rated: list[str], who: str, key: list[str], options: Options
) -> list[RawItem]:
    if len(rated) > 1:
        raise InputError(f"With --item-column, only one column may hold ratings; {sheet.source} has {quoted(rated)}.")
    column = sheet.column(which, "item_column")
    if (column.codes == MISSING).any():
        raise InputError(f"{sheet.place_of(column, MISSING)} is blank. Name the row's item, or delete the row.")
    rows = _rows_by_label(column.names)
    return [
        replace(_items_in_columns(sheet.take(rows[name]), rated, who, key, options, False)[0], name=name)
        for name in chosen_items(rows, options.items, sheet.source)
    ]


def _unmatched(item: RawItem) -> list[Notice]:
    """Cases that only one rater has a row for; often a mistyped identifier."""
    of_row, keys = item.keyed.of_row, item.keyed.cases.keys
    assert of_row is not None
    lonely = np.flatnonzero(np.bincount(of_row) == 1)
    if len(lonely) == item.keyed.cases.size:
        names = [column.name for column in item.keyed.sheet.columns]
        raise InputError(
            f"No case in {item.keyed.sheet.source} has two raters when cases are matched on "
            f"{as_argument(key.name for key in keys)}. Name the columns that identify a case with --case. "
            "If each file holds several raters' columns, name those with --raters.",
            option="case",
            choices=names,
        )
    shown = [" ".join(key.labels[key.codes[case]] for key in keys) for case in lonely[:_MOST_UNMATCHED_NAMED]]
    return [notice("unmatched", count=len(lonely), cases=shown)] if shown else []
