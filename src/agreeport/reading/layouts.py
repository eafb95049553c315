"""Recognises how a table is arranged, where that is beyond doubt."""

from collections.abc import Sequence
from dataclasses import replace

from agreeport.errors import InputError, as_argument
from agreeport.options import Options
from agreeport.reading import count_tables, reshaping
from agreeport.reading.arrangement import Arrangement
from agreeport.reading.cases import tell_rows_apart
from agreeport.reading.joining import arrange_files, stacked
from agreeport.reading.long import arrange_long, rater_columns
from agreeport.reading.rater_columns import has_rater_headers
from agreeport.reading.roles import is_distinct, share_values
from agreeport.reading.sheet import Sheet
from agreeport.reading.text import header_key, words
from agreeport.reading.vocabulary import HEADERS
from agreeport.reading.wide import arrange_array, arrange_wide

_IDENTIFYING = {(word,) for word in HEADERS["case"] | HEADERS["identifier"]}
_ARRANGERS = {
    "wide": arrange_wide,
    "long": arrange_long,
    "table": count_tables.arrange_table,
    "counts": reshaping.arrange_counts,
    "raters-in-rows": reshaping.arrange_raters_in_rows,
}


def arrange(sheets: Sequence[Sheet], options: Options) -> Arrangement:
    if len(sheets) > 1 and not all(_holds_several_raters(sheet, options) for sheet in sheets):
        return arrange_files(sheets, options)
    sheet = sheets[0] if len(sheets) == 1 else stacked(sheets)
    if not (options.layout or options.raters) and count_tables.could_be_bare_table(sheet):
        raise InputError(
            f"A square of whole numbers with no row labels, as in {sheet.source}, could be a count table or ratings. "
            "Add --layout table or --layout wide.",
            option="layout",
            choices=("table", "wide"),
        )
    layout = options.layout or ("wide" if sheet.in_memory else _recognise(sheet, options))
    if layout == "wide" and not (options.layout or options.raters) and _lies_sideways(sheet):
        raise InputError(
            f"There are {len(sheet)} rows and {len(sheet.columns):,} columns in {sheet.source}. If each row is a "
            "rater, add --layout raters-in-rows; if each row is a case, add --layout wide.",
            option="layout",
            choices=("raters-in-rows", "wide"),
        )
    if sheet.in_memory and layout in ("wide", "raters-in-rows"):
        return arrange_array(sheet, options)
    if not options.layout and layout == "wide" and not options.count and (count := _count_column(sheet, options)):
        options = replace(options, count=count)
    return _ARRANGERS[layout](sheet, options)


def _lies_sideways(sheet: Sheet) -> bool:
    return len(sheet.columns) > max(2 * len(sheet), 7) and not has_rater_headers(sheet.columns, ())


def _holds_several_raters(sheet: Sheet, options: Options) -> bool:
    if options.layout or options.rater_column or rater_columns(sheet):
        return True
    return has_rater_headers(sheet.columns, options.raters)


def _recognise(sheet: Sheet, options: Options) -> str:
    if options.rater_column or options.item_column:
        return "long"
    if options.count or (options.raters and has_rater_headers(sheet.columns, options.raters)):
        return "wide"
    if count_tables.is_count_table(sheet):
        return "table"
    if reshaping.has_raters_in_rows(sheet):
        return "raters-in-rows"
    if has_rater_headers(sheet.columns, ()):
        return "wide"
    # In `human, expert`, the expert column holds ratings and not the names of raters.
    for column in rater_columns(sheet):
        others = [other for other in sheet.columns[:30] if other is not column and not is_distinct(other)]
        named = bool(options.case) or any(words(other.name)[-1:] in _IDENTIFYING for other in others)
        if not is_distinct(column) and (named or not any(share_values(column, other) for other in others)):
            return "long"
    if reshaping.rows_have_one_sum(sheet, options):
        raise InputError(
            f"Every row of {sheet.source} has the same sum. If each column counts the raters who chose a category, "
            "add --layout counts; if each column is a rater, add --layout wide.",
            option="layout",
            choices=("counts", "wide"),
        )
    return "wide"


def _count_column(sheet: Sheet, options: Options) -> str | None:
    """A column such as `n` counts its row when no combination of the other columns repeats."""
    raters = {header_key(name) for name in options.raters}
    for column in sheet.columns:
        parts = words(column.name)
        called_count = bool(parts) and parts[0] in HEADERS["count"] and parts[1:] in ((), ("cases",), ("star",))
        if not called_count or header_key(column.name) in raters or (column.name == "N" and sheet.find("M")):
            continue
        others = [other for other in sheet.columns if other is not column]
        if not count_tables.holds_counts(column) or column.name in options.case:
            continue
        if is_distinct(column) and not tell_rows_apart(others):
            continue  # it numbers the rows
        if tell_rows_apart(others) and (len(sheet) < 5 or not any(map(is_distinct, others))):
            return column.name
        raise InputError(
            f"Does the column '{column.name}' of {sheet.source} say how many cases each row stands for? "
            f"If so, add --count {as_argument([column.name])}; if not, add --layout wide and name the --raters.",
            option="count",
            choices=[column.name],
        )
    return None
