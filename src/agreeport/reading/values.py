"""An item's distinct values: which are missing, which are numbers, and which are spellings of one category."""

from collections.abc import Sequence
from typing import NoReturn

import numpy as np

from agreeport.core.ratings import Floats
from agreeport.core.text import fold
from agreeport.messages.errors import InputError, as_argument
from agreeport.reading.numbers import numbers_of, parse_plain, parser_for
from agreeport.reading.order import split_numbered
from agreeport.reading.sheet import Column, Sheet, shared_declaration
from agreeport.reading.vocabulary import CELLS

Key = str | float
_NO_CODES = "blank"


class Values:
    """The columns of one item, read under its --levels and --missing."""

    def __init__(
        self,
        item: str,
        sheet: Sheet,
        columns: Sequence[Column],
        levels: Sequence[str],
        missing: Sequence[str],
        nominal: bool,
    ) -> None:
        self._nominal = nominal
        self.item, self.sheet, self.columns = item, sheet, columns
        self.parse = parser_for(columns, sheet)
        self.declared = shared_declaration(columns)
        self._typed_missing = missing
        self._missing = {self.typed_key(text) for text in missing}
        self._named = {self.typed_key(text) for text in levels} | {
            fold(text) for text in self.declared.order if self.declared.ordinal
        }

    def key(self, text: str) -> Key:
        return self._key_of(text, self.parse(text))

    def _key_of(self, text: str, number: float | None) -> Key:
        """As nominal codes, 1.1 and 1.10 are different entries of a codebook."""
        return fold(text) if number is None or (self._nominal and not number.is_integer()) else number

    def is_named(self, key: Key) -> bool:
        return key in self._named

    def typed_key(self, text: str) -> Key:
        """Options are typed with a decimal point, whatever the file has."""
        number = parse_plain(text)
        return self.key(text) if number is None else self._key_of(text, number)

    def number(self, text: str) -> float | None:
        """What a value stands for: its code in the file, itself, or the number in its label."""
        if (number := self.declared.codes.get(text, self.parse(text))) is not None:
            return number
        numbered = split_numbered(text.strip())
        return numbered[0] if numbered else None

    def aliases(self, text: str) -> list[Key]:
        """Every way in which an option may name this value."""
        number, numbered = self.number(text), split_numbered(text.strip())
        return [self.key(text), *([] if number is None else [number]), *([fold(numbered[1])] if numbered else [])]

    def is_missing(self, text: str) -> bool:
        if self._missing and not self._missing.isdisjoint(self.aliases(text)):
            return True
        folded = fold(text)
        return not folded or (folded in CELLS["missing"] and folded not in self._named)

    def numbers(self, column: Column) -> tuple[Floats, list[int]]:
        """Each value as a number, NaN if it is missing or text; and the codes of the text."""
        numbers = numbers_of(column.values, lambda text: self.declared.codes.get(text, self.parse(text)))
        if self._missing:
            numbers = np.where(
                np.isin(numbers, [key for key in self._missing if isinstance(key, float)]), np.nan, numbers
            )
        unread = np.flatnonzero(np.isnan(numbers))[:2_000].tolist()
        return numbers, [code for code in unread if not self.is_missing(column.values[code])]

    def refuse(self, text: str, problem: str, option: str, choices: Sequence[str] = ()) -> NoReturn:
        """Stop at the first cell that holds `text`."""
        key = self.key(text)
        cells = ((c, code) for c in self.columns for code, value in enumerate(c.values) if key in self.aliases(value))
        found = next(cells, None)
        place = self.sheet.place_of(*found) if found else self.sheet.source
        raise InputError(f"{place}: '{text[:60]}' {problem}", option=option, item=self.item, choices=choices or [text])

    def missing_option(self, text: str) -> str:
        codes = as_argument([*self._typed_missing, text])
        return f"--missing={codes}" if codes.startswith("-") else f"--missing {codes}"

    def _refuse_ambiguous(self, text: str, why: str, as_rating: str) -> NoReturn:
        fix = f"If it means no rating, add {self.missing_option(text)}; if it is a rating, {as_rating}."
        self.refuse(text, f"{why}. {fix}", "missing")

    def check_doubtful_words(self, labels: Sequence[str], missing: Sequence[str]) -> None:
        """NA among codes like PA, and words such as `null`, could be ratings or the lack of one."""
        folded = {fold(label): label for label in labels}
        as_rating = "list every category with --levels"
        not_applicable = next((text.strip() for text in missing if fold(text) == "na"), None)
        codes = [
            label
            for key, label in folded.items()
            if len(key) == 2 and key.isalpha() and key not in CELLS["short_words"]
        ]
        if not_applicable and codes and "na" not in self._missing:
            self._refuse_ambiguous(not_applicable, f"stands among codes like '{codes[0]}'", as_rating)
        if _NO_CODES not in self._missing:
            for key in folded.keys() & CELLS["doubtful"]:
                if not any("+" in other for other in folded) and len(folded) > 1:
                    self._refuse_ambiguous(folded[key], "may or may not be a rating", as_rating)

    def check_sentinels(self, ascending: Sequence[float]) -> None:
        """A 99 or −9 far outside the other numbers is most likely a code for no rating."""
        if _NO_CODES in self._missing or CELLS["sentinels"].isdisjoint(ascending):
            return
        for cut in (1, 2, 3):
            if len(ascending) <= cut:
                return
            for outer, inner in ((ascending[-cut:], ascending[:-cut]), (ascending[:cut], ascending[cut:])):
                if all(number in CELLS["sentinels"] for number in outer) and _far_apart(outer, inner):
                    text = f"{outer[-1]:g}"
                    why = f"lies far outside the other ratings ({inner[0]:g} to {inner[-1]:g})"
                    self._refuse_ambiguous(text, why, f"add {self.missing_option(_NO_CODES)}")


def _far_apart(outer: Sequence[float], inner: Sequence[float]) -> bool:
    span = inner[-1] - inner[0]
    if outer[0] > inner[-1]:
        return outer[0] - inner[-1] >= max(span, 3)
    # Below a scale that starts at zero or one, the sign is enough.
    gap = inner[0] - outer[-1]
    return outer[-1] < 0 and (gap >= max(span, 3) or (inner[0] >= 0 and gap > 1 and len(inner) > 1))
