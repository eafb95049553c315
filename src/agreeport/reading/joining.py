"""Several files or sheets as one table: a file for each rater, or batches of the same layout."""

import os.path
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from agreeport.core.text import common_start, header_key, identity
from agreeport.messages.errors import InputError, quoted
from agreeport.messages.notices import notice
from agreeport.reading.arrangement import Arrangement
from agreeport.reading.cases import combine, filled_down
from agreeport.reading.long import arrange_long
from agreeport.reading.roles import roles_of
from agreeport.reading.sheet import Column, Sheet
from agreeport.study.options import Options

_WHO, _ROW = "(rater)", "(row)"


def _repeated(name: str, values: Sequence[str], sheets: Sequence[Sheet]) -> Column:
    return Column(name, values, np.repeat(np.arange(len(sheets)), [len(sheet) for sheet in sheets]))


def stacked(sheets: Sequence[Sheet]) -> Sheet:
    """One below the other, with headers matched regardless of case and spacing."""
    by_key = [{header_key(column.name): column for column in sheet.columns if column.name} for sheet in sheets]
    for sheet, own in zip(sheets, by_key, strict=True):
        if len(own) < sum(bool(column.name) for column in sheet.columns):
            twin = next(
                column.name for column in sheet.columns if column.name and own[header_key(column.name)] is not column
            )
            raise InputError(f"{sheet.source} has two columns called '{twin}'. Rename one.")
    names = {key: column.name for own in reversed(by_key) for key, column in own.items()}
    columns = [
        Column.stacked(
            names[key],
            [own.get(key) or Column.blank(len(s)) for s, own in zip(sheets, by_key, strict=True)],
        )
        for key in dict.fromkeys(key for own in by_key for key in own)
    ]
    sources = [sheet.source for sheet in sheets]
    return Sheet(
        f"{sources[0]} (joined with {sources[1] if len(sources) == 2 else f'{len(sources) - 1} more files'})",
        tuple(columns),
        np.concatenate([np.asarray(sheet.lines) for sheet in sheets]),
        decimal_comma=all(sheet.decimal_comma for sheet in sheets),
        files=_repeated("", sources, sheets),
        notices=tuple(each for sheet in sheets for each in sheet.notices),
    )


def _rater_names(sheets: Sequence[Sheet], options: Options) -> list[str]:
    labels = [sheet.label for sheet in sheets]
    if len(set(labels)) < len(labels):
        labels = [os.path.splitext(sheet.source)[0] for sheet in sheets]  # noqa: PTH122
    shared = common_start(labels)
    cut = max(shared.rfind(mark) for mark in "_- /\\") + 1
    if all(len(label) - cut > 1 and not label[cut:].isdigit() for label in labels):
        labels = [label[cut:] for label in labels]
    known = {identity(label) for label in labels}
    if options.raters and not all(identity(name) in known for name in options.raters):
        if len(options.raters) != len(sheets):
            raise InputError(f"--raters needs one name for each of the {len(sheets)} files.", option="raters")
        return list(options.raters)
    if len(known) < len(labels):
        raise InputError(f"The same file is given twice: {quoted(sheet.source for sheet in sheets)}.")
    return labels


def arrange_files(sheets: Sequence[Sheet], options: Options) -> Arrangement:
    """Each sheet is one rater's."""
    raters = _rater_names(sheets, options)
    roles = [dict(zip((c.name for c in sheet.columns), roles_of(sheet), strict=True)) for sheet in sheets]
    for sheet in sheets:
        for name in options.case:
            sheet.column(name, "case")
    reserved = {header_key(name) for name in (*options.case, options.by or "", options.cluster or "")}
    rated = [[n for n, role in own.items() if role == "ratings" and header_key(n) not in reserved] for own in roles]
    if all(len(names) == 1 for names in rated) and len({header_key(names[0]) for names in rated}) > 1:
        sheets = [_renamed(sheet, names[0], "rating") for sheet, names in zip(sheets, rated, strict=True)]

    in_all = set.intersection(*({header_key(column.name) for column in sheet.columns} for sheet in sheets))
    partial = {c.name: None for sheet in sheets for c in sheet.columns if header_key(c.name) not in in_all and c.name}
    keyless = not options.case and not any(r == "case" and header_key(n) in in_all for n, r in roles[0].items())
    if not keyless:
        keys = options.case or [n for n, r in roles[0].items() if r in ("case", "context") and header_key(n) in in_all]
        sheets = [filled_down(sheet, keys) if len(keys) > 1 else sheet for sheet in sheets]
    whole = stacked(sheets)
    # A column that only one of the files has cannot be agreed on.
    shared = (
        [c for c in whole.columns if sum(bool(sheet.find(c.name)) for sheet in sheets) > 1]
        if partial
        else whole.columns
    )
    columns = [*shared, _repeated(_WHO, raters, sheets)]
    if keyless:
        proof = _proof_of_order(
            sheets, whole, [n for n, r in roles[0].items() if r != "index" and header_key(n) in in_all]
        )
        rows = np.tile(np.arange(len(sheets[0])), len(sheets))
        columns = [c for c in columns if c.name not in proof] + [Column(_ROW, [str(i) for i in sheets[0].lines], rows)]
        options = replace(options, case=(_ROW,))
    found = arrange_long(
        replace(whole, columns=tuple(columns)),
        replace(options, rater_column=_WHO),
        raters_in_order=True,
        identifiers=[name for name, role in roles[0].items() if role == "case"],
    )
    notices = [*found.notices, *([notice("paired_by_row", columns=proof)] if keyless else [])]
    notices += [notice("not_in_all_files", columns=list(partial))] if partial else []
    layout = {"raters": raters, "case": [] if keyless else found.layout["case"], "items": found.layout["items"]}
    return Arrangement(found.items, layout | {"layout": None}, notices)


def _renamed(sheet: Sheet, old: str, new: str) -> Sheet:
    return replace(sheet, columns=tuple(replace(c, name=new) if c.name == old else c for c in sheet.columns))


def _proof_of_order(sheets: Sequence[Sheet], whole: Sheet, names: list[str]) -> list[str]:
    """The columns that are the same in every file, if they vary enough to show that rows line up."""
    size = len(sheets[0])
    if all(len(sheet) == size for sheet in sheets):
        roles = dict(zip((column.name for column in whole.columns), roles_of(whole), strict=True))
        factors = [found[0].names for name in names if (found := whole.find(name))]
        same = [each for each in factors if (each.codes.reshape(-1, size) == each.codes[:size]).all()]
        same = [each for each in same if roles[each.name] != "ratings" or len(each.labels) > max(0.5 * size, 10)]
        if same and combine(same)[1] >= 0.9 * size:
            return [each.name for each in same]
    raise InputError(
        f"Nothing shows that the rows of {quoted(sheet.source for sheet in sheets)} are the same cases in the same "
        "order. Give each file a column that identifies the case, and name it with --case.",
        option="case",
        choices=names,
    )
