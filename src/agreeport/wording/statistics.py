"""Single statistics by name, for the middle of someone else's sentence."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from agreeport.analysis.summary import Estimate, Item
from agreeport.document.model import Page, Paragraph, Runs
from agreeport.messages.errors import InputError
from agreeport.wording.rendering import SummaryRenderer

PIECES = ("estimate", "ci", "se", "label", "n", "agreement")


class Named(NamedTuple):
    item: Item
    estimate: Estimate
    piece: str


class Statistics:
    """A plan has no renderer and no items, and so no statistics."""

    def __init__(self, renderer: SummaryRenderer | None = None, items: tuple[Item, ...] = ()) -> None:
        self._renderer, self._items = renderer, items

    def names(self) -> Iterator[str]:
        for item in self._items:
            owners = (item.name, "") if len(self._items) == 1 else (item.name,)
            for words in product(owners, ("primary", *item.estimates, ""), ("", *PIECES)):
                yield ".".join(filter(None, words))

    def find(self, typed: str) -> Named:
        """A name is [item.]statistic[.piece]; the statistic may be `primary`, or left out before a piece."""
        if not self._items:
            raise InputError("plan_statistic", name=typed)
        owners = [item for item in self._items if f"{typed}.".casefold().startswith(f"{item.name}.".casefold())]
        item = max(owners, key=lambda each: len(each.name), default=None)
        if item is None and len(self._items) > 1:
            known = [each.name for each in self._items]
            raise InputError(
                "statistic_needs_item", name=typed, first=known[0], typed=typed.partition(".")[0], known=known
            )
        name = typed[len(item.name) + 1 :] if item else typed
        item = item or self._items[0]
        statistic, _, piece = (f"primary.{name}" if name in (*PIECES, "") else name).partition(".")
        if statistic not in (*item.estimates, "primary") or piece not in (*PIECES, ""):
            raise InputError(
                "unknown_statistic", name=typed, known=list(item.estimates), pieces=[f".{each}" for each in PIECES]
            )
        return Named(item, item.estimates.get(statistic, item.lead), piece)

    def runs(self, name: str) -> Runs:
        named = self.find(name)
        assert self._renderer is not None
        blocks = self._renderer.statistic(*named).assemble(Page()).blocks
        return tuple(run for block in blocks if isinstance(block, Paragraph) for run in block.runs)
