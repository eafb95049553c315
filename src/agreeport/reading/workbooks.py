"""Excel and OpenDocument workbooks."""

import re
import zipfile
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial

from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from agreeport.core import limits
from agreeport.core.text import header_key
from agreeport.messages.errors import InputError, as_argument, quoted, suggestion
from agreeport.messages.notices import notice
from agreeport.reading.files import File
from agreeport.reading.framing import sheet_from_rows
from agreeport.reading.sheet import Sheet

_CELL_WITH_VALUE = re.compile(rb'<c r="([A-Z]{1,3})([0-9]{1,7})"[^>/]*>')


def read_workbook(file: File, wanted: Sequence[str]) -> list[Sheet]:
    _check_size(file)
    with file.open() as stream:
        book = CalamineWorkbook.from_filelike(stream)
    names = [each.name for each in book.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]

    cells_of = cache(partial(book.get_sheet_by_name, load_merged_cells=False))

    def read(name: str) -> Sheet:
        cells = cells_of(name)
        last_row, last_column = cells.end or (0, 0)
        _check_cells(file, (last_row + 1) * (last_column + 1))
        source = file.name if len(names) == 1 else f"{file.name} (sheet {name})"
        sheet = sheet_from_rows(cells.to_python(skip_empty_area=False), source)
        return replace(sheet, label=name if len(wanted) > 1 else file.stem)

    if wanted:
        return [read(_named(name, names, file)) for name in wanted]
    if len(names) == 1:
        return [read(names[0])]
    tables = {}
    for each in book.sheets_metadata:
        if each.name in names and each.visible == SheetVisibleEnum.Visible:
            cells = cells_of(each.name)
            if cells.width > 1 and cells.height > 2:
                tables[each.name] = each
    if len(tables) > 1:
        raise InputError(
            f"{file.name} has tables on the sheets {quoted(tables)}. Name one with --sheet, or, if each is "
            f"one rater's, all of them: --sheet {as_argument(tables)}.",
            option="sheet",
            choices=tables,
        )
    name = next(iter(tables), names[0])
    sheet = read(name)
    return [replace(sheet, notices=(notice("sheet", source=file.name, sheet=name), *sheet.notices))]


def _named(typed: str, names: list[str], file: File) -> str:
    for name in names:
        if header_key(name) == header_key(typed):
            return name
    if typed.isdecimal() and 1 <= int(typed) <= len(names):
        return names[int(typed) - 1]
    raise InputError(f"{file.name} has no sheet '{typed}'. {suggestion(typed, names)}", option="sheet", choices=names)


def _check_cells(file: File, cells: int) -> None:
    advice = "Delete stray cells far from the table, or save it as CSV."
    limits.enforce(cells, limits.WORKBOOK_CELLS, f"cells in the used area of {file.name}", advice)


def check_unpacked_size(archive: zipfile.ZipFile, name: str) -> None:
    unpacked = sum(entry.file_size for entry in archive.infolist())
    advice = "A table of that size is quicker as CSV."
    limits.enforce(unpacked / 2**20, limits.UNPACKED_BYTES // 2**20, f"MiB in {name} once unpacked", advice)


def _check_size(file: File) -> None:
    """The library lays out a sheet's whole used area, so one far cell could take all memory."""
    with file.open() as stream:
        if not zipfile.is_zipfile(stream):
            return
        archive = zipfile.ZipFile(stream)
        check_unpacked_size(archive, file.name)
        for entry in archive.namelist():
            if entry.startswith("xl/worksheets/") and entry.endswith(".xml"):
                rows = columns = 0
                with archive.open(entry) as part:
                    for block in iter(lambda: part.read(2**22), b""):
                        if found := _CELL_WITH_VALUE.findall(block):
                            rows = max(rows, int(found[-1][1]))
                            columns = max(columns, *map(_column_number, {letters for letters, _ in found}))
                _check_cells(file, rows * columns)


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))
