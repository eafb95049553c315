"""Recognises how a table is arranged, where that is beyond doubt."""

from collections.abc import Sequence
from dataclasses import replace

from agreeport.core.text import header_key, words
from agreeport.messages.errors import InputError, as_argument
from agreeport.reading import count_tables, reshaping
from agreeport.reading.arrangement import Arrangement
from agreeport.reading.cases import combine, tell_rows_apart
from agreeport.reading.joining import arrange_files, stacked
from agreeport.reading.long import arrange_long, rater_columns
from agreeport.reading.rater_columns import has_rater_headers, series_stem
from agreeport.reading.roles import have_same_values, header_role, is_distinct, numbers_the_rows, share_values
from agreeport.reading.sheet import Column, Sheet
from agreeport.reading.vocabulary import HEADERS
from agreeport.reading.wide import arrange_array, arrange_wide
from agreeport.study.options import Options

_ARRANGERS = {
    "wide": arrange_wide,
    "long": arrange_long,
    "table": count_tables.arrange_table,
    "counts": reshaping.arrange_counts,
    "raters-in-rows": reshaping.arrange_raters_in_rows,
}


def arrange(sheets: Sequence[Sheet], options: Options) -> Arrangement:
    if len(sheets) > 1 and not _name_their_raters(sheets, options):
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


def _name_their_raters(sheets: Sequence[Sheet], options: Options) -> bool:
    """Whether several files say who rated in their headers or cells; otherwise each file is one rater's."""
    if options.layout or options.rater_column or all(map(rater_columns, sheets)):
        return True
    headers = [{header_key(column.name) for column in sheet.columns} for sheet in sheets]
    one_column_each = all(len(own - set.intersection(*headers)) == 1 for own in headers)
    return not one_column_each and has_rater_headers([c for sheet in sheets for c in sheet.columns], options.raters)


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
    called_raters = rater_columns(sheet)
    side_by_side = len(called_raters) > 1 and share_values(*called_raters[:2])  # such as nurse and doctor
    if not side_by_side and any(_names_raters(column, sheet, options) for column in called_raters):
        return "long"
    if reshaping.rows_have_one_sum(sheet, options):
        raise InputError(
            f"The rows of {sheet.source} add up alike. If each column counts the raters who chose a category, "
            "add --layout counts; if each column is a rater, add --layout wide.",
            option="layout",
            choices=("counts", "wide"),
        )
    return "wide"


def _names_raters(column: Column, sheet: Sheet, options: Options) -> bool:
    """In `id, patient, clinician`, the clinician column holds ratings and not the names of raters."""
    repeating = [other for other in sheet.columns[:30] if other is not column and not is_distinct(other)]
    if is_distinct(column) or options.case or not any(share_values(column, other) for other in repeating):
        return not is_distinct(column)
    key = [other.names for other in repeating if header_role(other.name) in ("case", "context")]
    distinct_ids = any(is_distinct(other) and header_role(other.name) == "case" for other in sheet.columns)
    return bool(key) and (not distinct_ids or combine([*key, column.names])[1] >= 0.9 * len(sheet))


def _count_column(sheet: Sheet, options: Options) -> str | None:
    """A column counts its row when no combination of the others repeats. Only a header such as `n` settles it."""
    named = {header_key(name) for name in (*options.raters, *options.case)}
    for column in sheet.columns:
        parts = words(column.name)
        called_count = bool(parts) and parts[0] in HEADERS["count"] and parts[1:] in ((), ("cases",), ("star",))
        could_count = column is sheet.columns[-1] and 3 <= len(sheet.columns) <= 5 and 4 <= len(sheet) <= 10_000
        if (
            not (called_count or could_count)
            or header_key(column.name) in named
            or not count_tables.holds_counts(column)
        ):
            continue
        others = [other for other in sheet.columns if other is not column]
        if (is_distinct(column) and not tell_rows_apart(others)) if called_count else numbers_the_rows(column):
            continue  # it numbers the rows
        grouped = (len(sheet) < 4 or not any(map(is_distinct, others))) and tell_rows_apart(others)
        if called_count and grouped:
            return column.name
        if called_count or (
            grouped
            and not have_same_values(column, others[-1])
            and _whole(column)
            and not _is_rater(column, others, options)
        ):
            raise InputError(
                f"Does the column '{column.name}' of {sheet.source} say how many cases each row stands for? "
                f"If so, add --count {as_argument([column.name])}; if not, add --layout wide and name the --raters.",
                option="count",
                choices=[column.name],
            )
    return None


def _whole(column: Column) -> bool:
    return all(value.strip().removesuffix(".0").isdecimal() for value in column.values)


def _is_rater(column: Column, others: Sequence[Column], options: Options) -> bool:
    """Whether its header continues a series, or the rows have identifiers and so are single cases."""
    stem = series_stem(column)
    in_series = stem is not None and stem == series_stem(others[-1])
    return in_series or bool(options.case) or any(header_role(other.name) == "case" for other in others)
