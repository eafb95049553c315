"""A row for each rater, and a column for each case."""

from dataclasses import replace

import numpy as np

from agreeport.load import long
from agreeport.load.cells import RawItem
from agreeport.load.sheet import Sheet
from agreeport.messages.questions import UNNAMED_ITEM
from agreeport.sources.columns import Column
from agreeport.study.model import Design, Key, Long, RatersInRows


def raters_of(sheet: Sheet, rater_column: str | None) -> Column:
    return sheet[rater_column] if rater_column else Column.of("", [str(row + 1) for row in range(len(sheet))])


def arrange(sheet: Sheet, layout: RatersInRows, design: Design) -> list[RawItem]:
    """Each cell becomes a row of its own."""
    who, count = raters_of(sheet, layout.rater_column), len(layout.cases)
    columns = (
        Column("case", layout.cases, np.repeat(np.arange(count), len(sheet))),
        replace(who, name="rater", codes=np.tile(who.codes, count)),
        Column.stacked(UNNAMED_ITEM, [sheet[name] for name in layout.cases]),
    )
    rows = Sheet(sheet.source, columns, np.tile(sheet.line_array, count), decimal_comma=sheet.decimal_comma)
    return long.arrange(rows, Long("rater", layout.raters, Key(("case",)), (UNNAMED_ITEM,)), design)
