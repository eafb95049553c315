"""A table of cells, held as each column's distinct values and their codes.

Cleaning then touches the distinct values of a column, never each cell.
"""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from agreeport.core.ratings import MISSING, Factor, Flags, Floats, Ints, code_type
from agreeport.core.text import are_distinct_identities, cell_text, clean, header_key, identity, natural
from agreeport.messages.errors import InputError, quoted, suggestion
from agreeport.messages.notices import Notice
from agreeport.study.options import flag


class Packed(Sequence[str]):
    """Distinct values left in their array, as millions of Python strings would be slow."""

    def __init__(self, array: Any) -> None:
        self.array = array

    def __len__(self) -> int:
        return len(self.array)

    def __getitem__(self, index: Any) -> Any:
        return list(type(self)(self.array[index])) if isinstance(index, slice) else self.take(np.array([index]))[:][0]

    def take(self, indices: Ints) -> "Packed":
        return type(self)(self.array.take(indices))

    @abstractmethod
    def __iter__(self) -> Iterator[str]: ...

    @abstractmethod
    def numbers(self) -> Floats | None: ...


class PackedNumbers(Packed):
    def __iter__(self) -> Iterator[str]:
        return map(cell_text, self.array.tolist())

    def numbers(self) -> Floats:
        return np.asarray(self.array, dtype=float)


@dataclass(frozen=True)
class Declared:
    """What a file itself says of a column's scale.

    `codes` holds the number behind each value label, and `order` the categories as the file lists them.
    """

    codes: Mapping[str, float] = field(default_factory=dict)
    order: tuple[str, ...] = ()
    ordinal: bool = False


UNDECLARED = Declared()


def recode(codes: Ints, lookup: Sequence[int] | Ints, size: int) -> Ints:
    """Replace code i by `lookup[i]`, which is below `size`; what is missing stays so."""
    table = np.empty(len(lookup) + 1, dtype=code_type(size))
    table[:-1], table[-1] = lookup, MISSING
    return table[codes]


@dataclass(frozen=True)
class Column:
    """Row i holds `values[codes[i]]`, or nothing if its code is MISSING. Every value is in use."""

    name: str
    values: Sequence[str]
    codes: Ints
    declared: Declared = UNDECLARED

    @classmethod
    def coded(cls, name: str, values: Sequence[str], codes: Ints, declared: Declared = UNDECLARED) -> "Column":
        """From values among which some may be blank."""
        filled = [i for i, value in enumerate(values) if value and not value.isspace()]
        if len(filled) == len(values):
            return cls(name, values, codes.astype(code_type(len(values)), copy=False), declared)
        lookup = np.full(len(values), MISSING)
        lookup[filled] = np.arange(len(filled))
        return cls(name, [values[i] for i in filled], recode(codes, lookup, len(filled)), declared)

    @classmethod
    def of(cls, name: str, cells: Sequence[Any], declared: Declared = UNDECLARED) -> "Column":
        index = {value: code for code, value in enumerate(dict.fromkeys(cells))}
        codes = np.fromiter(map(index.__getitem__, cells), code_type(len(index)), len(cells))
        return cls.coded(name, [cell_text(value) for value in index], codes, declared)

    @classmethod
    def blank(cls, size: int) -> "Column":
        return cls("", [], np.full(size, MISSING, dtype=np.int8))

    @classmethod
    def stacked(cls, name: str, columns: Sequence["Column"]) -> "Column":
        index = {value: i for i, value in enumerate(dict.fromkeys(chain.from_iterable(c.values for c in columns)))}
        codes = [recode(each.codes, [index[value] for value in each.values], len(index)) for each in columns]
        return cls(name, list(index), np.concatenate(codes), shared_declaration(columns))

    def cell(self, row: int) -> str:
        return "" if self.codes[row] == MISSING else clean(self.values[int(self.codes[row])])

    def take(self, rows: Ints | Flags | slice) -> "Column":
        codes = self.codes[rows]
        in_use = np.zeros(len(self.values) + 1, dtype=bool)
        in_use[codes] = True
        used = np.flatnonzero(in_use[:-1])
        if len(used) == len(self.values):
            return replace(self, codes=codes)
        values = self.values.take(used) if isinstance(self.values, Packed) else [self.values[i] for i in used.tolist()]
        return replace(self, values=values, codes=recode(codes, np.cumsum(in_use[:-1]) - 1, len(used)))

    @cached_property
    def names(self) -> Factor:
        """The column as names, in order of appearance, with spellings of one name merged."""
        if isinstance(self.values, PackedNumbers) or are_distinct_identities(self.values):
            return Factor(self.name, self.values, self.codes)
        keys = [identity(value) for value in self.values]
        spelling = dict(zip(reversed(keys), reversed(list(self.values)), strict=True))
        index = {key: code for code, key in enumerate(dict.fromkeys(keys))}
        codes = recode(self.codes, [index[key] for key in keys], len(index))
        return Factor(self.name, [clean(spelling[key]) for key in index], codes)

    def sorted_names(self) -> Factor:
        labels = list(self.names.labels)
        order = sorted(range(len(labels)), key=lambda code: natural(labels[code]))
        codes = recode(self.names.codes, np.argsort(order), len(labels))
        return Factor(self.name, [labels[code] for code in order], codes)


def shared_declaration(columns: Iterable[Column]) -> Declared:
    """What the columns declare together; nothing where they contradict each other."""
    found = [column.declared for column in columns if column.declared is not UNDECLARED]
    if not found:
        return UNDECLARED
    codes = {label: code for each in found for label, code in each.codes.items()}
    order = max((each.order for each in found), key=len)
    if any(
        any(codes[label] != code for label, code in each.codes.items())
        or tuple(level for level in order if level in each.order) != each.order
        for each in found
    ):
        return UNDECLARED
    return Declared(codes, order, any(each.ordinal for each in found))


@dataclass(frozen=True)
class Sheet:
    """`lines` numbers the rows as the user sees them. In a stack of files, `files` names each row's."""

    source: str
    columns: tuple[Column, ...]
    lines: NDArray[Any] | range
    label: str = ""
    bare: bool = False  # without a header
    in_memory: bool = False  # a bare array, whose every column is a rater
    decimal_comma: bool = False
    spanner: str = ""  # a heading above the headers
    files: Column | None = None
    notices: tuple[Notice, ...] = ()

    def __len__(self) -> int:
        return len(self.lines)

    def place(self, row: int) -> str:
        return f"{self.files.cell(row) if self.files else self.source}, row {self.lines[row]}"

    def place_of(self, column: Column, value: int) -> str:
        """Where a column first holds its value with this code."""
        return f"{self.place(int(np.argmax(column.codes == value)))}, column '{column.name}'"

    def take(self, rows: Ints | Flags) -> "Sheet":
        lines = np.arange(self.lines.start, self.lines.stop) if isinstance(self.lines, range) else self.lines
        columns = tuple(column.take(rows) for column in self.columns)
        return replace(self, columns=columns, lines=lines[rows], files=self.files and self.files.take(rows))

    def find(self, name: str) -> list[Column]:
        exact = [column for column in self.columns if column.name == name]
        return exact or [column for column in self.columns if header_key(column.name) == header_key(name)]

    def column(self, name: str, option: str) -> Column:
        found, names = self.find(name), [column.name for column in self.columns]
        if len(found) > 1:
            raise InputError(f"{self.source} has {len(found)} columns called {quoted([name])}. Rename all but one.")
        if not found:
            message = f"{self.source} has no column '{name}' for {flag(option)}. {suggestion(name, names)}"
            raise InputError(message, option=option, choices=names)
        return found[0]

    def with_column(self, column: Column) -> "Sheet":
        return replace(self, columns=tuple(column if own.name == column.name else own for own in self.columns))
