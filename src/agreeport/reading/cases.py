"""Which rows are the same case, and the group and cluster of each."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from agreeport.core import limits
from agreeport.core.ratings import MISSING, Cases, Factor, Floats, Ints
from agreeport.messages.errors import InputError
from agreeport.messages.notices import notice
from agreeport.reading.numbers import numbers_of, parser_for
from agreeport.reading.roles import is_distinct
from agreeport.reading.sheet import Column, PackedNumbers, Sheet
from agreeport.study.options import Options

_MANY_NAMES = 100_000  # past this, distinct identifiers are taken as they are spelled


@dataclass(frozen=True)
class Keyed:
    """`of_row` gives each row's case; None when each row is its own."""

    sheet: Sheet
    cases: Cases
    of_row: Ints | None


def combine(factors: Sequence[Factor]) -> tuple[Ints, int]:
    """One code for each distinct combination, and how many there are."""
    codes, size = np.zeros(len(factors[0].codes), dtype=np.int64), 1
    for factor in factors:
        codes, size = codes * (len(factor.labels) + 1) + factor.codes + 1, size * (len(factor.labels) + 1)
        if size <= 4 * len(codes):  # few enough possibilities to tick off, which beats sorting
            in_use = np.bincount(codes, minlength=size) > 0
            codes, size = (np.cumsum(in_use) - 1)[codes], int(in_use.sum())
        else:
            distinct, codes = np.unique(codes, return_inverse=True)
            size = len(distinct)
    return codes, size


def tell_rows_apart(columns: Sequence[Column]) -> bool:
    if any(is_distinct(column) and len(column.values) > _MANY_NAMES for column in columns):
        return True
    if any(len(column.names.labels) == len(column.codes) for column in columns if is_distinct(column)):
        return True
    return bool(columns) and combine([column.names for column in columns])[1] == len(columns[0].codes)


def filled_down(sheet: Sheet, names: Sequence[str]) -> Sheet:
    """Read a blank as "as above" where a column keeps to that habit: many blanks, and no value written twice."""
    for name in names:
        column = sheet.column(name, "case")
        written = column.codes != MISSING
        if not written[0] or written.mean() > 0.75 or (column.codes[1:] == column.codes[:-1])[written[1:]].any():
            continue
        latest = np.maximum.accumulate(np.where(written, np.arange(len(written)), 0))
        sheet = sheet.with_column(replace(column, codes=column.codes[latest]))
        sheet = replace(sheet, notices=(*sheet.notices, notice("filled_down", column=column.name)))
    return sheet


def counts_in(column: Column, sheet: Sheet, blank_is_zero: bool = False) -> Floats:
    numbers = numbers_of(column.values, parser_for([column], sheet))
    bad = ~((numbers >= 0) & (numbers == np.floor(numbers)) & (numbers <= limits.CASES))
    if bad.any():
        code = int(bad.argmax())
        message = f"{sheet.place_of(column, code)}: '{column.values[code][:50]}' is no count."
        raise InputError(f"{message} Counts are whole numbers of cases from 0 to {limits.CASES:,}, not proportions.")
    if not blank_is_zero and (column.codes == MISSING).any():
        raise InputError(f"{sheet.place_of(column, MISSING)} is blank. Give the row's count, or delete the row.")
    return np.append(numbers, 0)[column.codes]


def key_rows(
    sheet: Sheet, key: Sequence[str], options: Options, required: dict[str, str], rows_are_cases: bool
) -> Keyed:
    """`required` maps a column that must be filled to the reason for leaving out a row where it is not."""
    extra = {
        option: sheet.column(name, option).name for option in ("cluster", "by") if (name := getattr(options, option))
    }
    sheet = filled_down(sheet, list(extra.values()))
    required = required | {name: "no_cluster" if option == "cluster" else "no_group" for option, name in extra.items()}
    left_out: dict[str, int] = {}
    for name, reason in required.items():
        blank = sheet.column(name, "case").codes == MISSING
        if blank.all():
            raise InputError(f"The column '{name}' of {sheet.source} is empty.")
        if blank.any():
            weights = counts_in(sheet.column(options.count, "count"), sheet) if options.count else np.ones(len(sheet))
            left_out[reason] = left_out.get(reason, 0) + round(weights[blank].sum())
            sheet = sheet.take(~blank)

    own = [sheet.column(name, "case") for name in key if name not in extra.values()]
    further = {option: sheet.column(name, option).sorted_names() for option, name in extra.items()}
    group = further.get("by")
    if group:
        limits.enforce(len(group.labels), limits.GROUPS, f"groups in '{group.name}'", "Is it the right column?", "by")
    cases = Cases(len(sheet), cluster=further.get("cluster"), group=group, left_out=left_out)
    if options.count:
        cases = replace(cases, frequencies=counts_in(sheet.column(options.count, "count"), sheet))
    if not own or options.count or (rows_are_cases and not group and tell_rows_apart(own)):
        keys = [Factor(column.name, column.values, column.codes) for column in own]
        lines = [] if own else [row_numbers(sheet)]
        return Keyed(sheet, replace(cases, keys=(*further.values(), *keys, *lines)), None)
    return _merged(sheet, cases, [column.names for column in own], list(further.values()))


def row_numbers(sheet: Sheet) -> Factor:
    """What names a case that has no identifier."""
    rows = np.arange(len(sheet), dtype=np.int32)
    return Factor(
        "Row", PackedNumbers(rows + sheet.lines.start if isinstance(sheet.lines, range) else sheet.lines), rows
    )


def _merged(sheet: Sheet, cases: Cases, own: list[Factor], further: list[Factor]) -> Keyed:
    # A row without a name is a case of its own.
    nameless = np.all([factor.codes == MISSING for factor in own], axis=0)
    alone = (
        [replace(row_numbers(sheet), codes=np.where(nameless, np.arange(len(sheet)), MISSING))]
        if nameless.any()
        else []
    )
    of_row, size = combine([*further, *own, *alone])
    first = np.empty(size, dtype=np.intp)
    first[of_row[::-1]] = np.arange(len(of_row))[::-1]

    def by_case(factor: Factor | None) -> Factor | None:
        return factor and replace(factor, codes=factor.codes[first])

    recurring = None
    if cases.group and not cases.cluster:
        named, distinct = combine([*own, *alone])
        recurring = named[first] if distinct < size else None
    keys = tuple(replace(factor, codes=factor.codes[first]) for factor in (*further, *own))
    cases = replace(
        cases, size=size, keys=keys, cluster=by_case(cases.cluster), group=by_case(cases.group), recurring=recurring
    )
    return Keyed(sheet, cases, of_row)
