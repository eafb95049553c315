"""What goes into each slot of a manuscript, numbered and cited to fit it. Shared by Word and Markdown."""

import re
import zlib
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from agreeport.document.assembly import Draft, runs_in
from agreeport.document.blocks import joined
from agreeport.document.model import Block, Paragraph, Run, Runs
from agreeport.messages.errors import InputError

PLACEHOLDER = re.compile(r"\{\{\s*agreeport\s*:\s*([^{}\n]*?)\s*\}\}", re.IGNORECASE)
MISTYPED = re.compile(r"\{+\s*agreeport[^{}\s]*\}*", re.IGNORECASE)
_TYPED_CAPTION = re.compile(
    r"\W*((?i:table|figure))\s+([0-9]{1,3})[*_]*(?:\s*[.:–—|-](?!\d).*|[\t\n].*| +[*_]*[A-Z].*|\s*)", re.DOTALL
)


def checksum(text: str) -> str:
    """Of the text without its white space, which editors change unasked."""
    return f"{zlib.crc32(''.join(text.split()).encode(errors='replace')):08x}"


@dataclass(frozen=True)
class Caption:
    """One of the author's own. If `automatic`, Word renumbers it."""

    word: str
    number: int
    automatic: bool = False

    @classmethod
    def typed(cls, text: str) -> "Caption | None":
        found = _TYPED_CAPTION.fullmatch(text.strip())
        return cls(found[1].title(), int(found[2])) if found else None


def edited(source: str, names: Iterable[str]) -> InputError:
    return InputError("slot_edited", option="into", source=source, names=list(dict.fromkeys(names)))


class Contents:
    def __init__(
        self,
        draft: Draft,
        statistic: Callable[[str], Runs],
        statistics: Callable[[], Iterator[str]],
        firsts: Mapping[str, int],
    ) -> None:
        self._draft, self._statistic, self._statistics, self._firsts = draft, statistic, statistics, firsts
        self.messages: list[str] = []
        self.placed: set[str] = set()
        self.display_ids = list(draft.displays)
        self.starts_late = max(firsts.values()) > 1

    def every_name(self) -> Iterator[str]:
        yield from self._draft.part_names
        yield from self._statistics()

    def is_part(self, name: str) -> bool:
        return name.lower() in self._draft.part_names

    def prepare(self, source: str, in_order: Sequence[str | Caption]) -> None:
        """Take the names of the slots and the author's captions, in the manuscript's order."""
        names = [each for each in in_order if isinstance(each, str)]
        if not names:
            raise InputError("no_placeholder", source=source)
        for name in names:
            self._check(name, source)
        numbers = self._numbers(source, in_order)
        self._draft = self._draft.renumbered(lambda display: numbers[display.id])
        blocks = [block for name in names if self.is_part(name) for block in self._draft.part(name)]
        self._bibliography = self._draft.bibliography(blocks)
        for target in dict.fromkeys(
            run.target for run in runs_in(blocks) if run.target and run.target not in self.placed
        ):
            label = self._draft.displays[target].label
            self.messages.append(f"The text refers to {label}, which {source} lacks. Add {{{{agreeport:{target}}}}}.")

    def _check(self, name: str, source: str) -> None:
        try:
            if not self.is_part(name):
                self._statistic(name)
        except InputError as error:
            raise InputError(
                "unknown_placeholder",
                option="into",
                source=source,
                typed=name,
                known=self._draft.part_names,
                problem=error,
            ) from None

    def _numbers(self, source: str, in_order: Sequence[str | Caption]) -> dict[str, int]:
        last = {word: first - 1 for word, first in self._firsts.items()}
        numbers: dict[str, int] = {}
        stale = set()
        for each in in_order:
            if isinstance(each, Caption):
                ours_before = any(type(self._draft.displays[name]).__name__ == each.word for name in numbers)
                if ours_before and (
                    each.number <= last[each.word] or (each.automatic and each.number != last[each.word] + 1)
                ):
                    stale.add(each.automatic)
                last[each.word] = (
                    last[each.word] + 1
                    if ours_before and each.automatic
                    else max(each.number, last[each.word] + ours_before)
                )
                continue
            for block in self._draft.part(each) if self.is_part(each) else ():
                if isinstance(block, Paragraph):
                    continue
                if block.id in self.placed:
                    raise InputError("placed_twice", option="into", source=source, name=block.id)
                self.placed.add(block.id)
                if not block.series:
                    last[type(block).__name__] = numbers[block.id] = last[type(block).__name__] + 1
        for display in self._draft.displays.values():
            if display.id not in numbers and not display.series:
                last[type(display).__name__] = numbers[display.id] = last[type(display).__name__] + 1
        if True in stale:
            self.messages.append("To renumber your own later tables and figures in Word, select all and press F9.")
        if False in stale:
            self.messages.append("Renumber your own later tables and figures: their typed numbers now come twice.")
        return numbers

    def note_leftovers(self, text: str) -> None:
        for typed in dict.fromkeys(MISTYPED.findall(text)):
            self.messages.append(
                f"'{typed[:60]}' was left as it is. A placeholder looks like {{{{agreeport:results}}}}."
            )

    def blocks(self, name: str) -> list[Block]:
        return (
            self._draft.settled(name, self._bibliography) if self.is_part(name) else [Paragraph(self._statistic(name))]
        )

    def runs(self, name: str, source: str) -> Runs:
        """A slot in the middle of the author's paragraph."""
        blocks = self.blocks(name)
        paragraphs = [block for block in blocks if isinstance(block, Paragraph) and block.style == "body"]
        if len(paragraphs) < len(blocks):
            raise InputError("needs_paragraph", option="into", source=source, name=name)
        return joined(run for paragraph in paragraphs for run in (*paragraph.runs, Run(" ")))
