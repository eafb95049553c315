"""Lets long work say how far it is, without knowing who shows it."""

from collections.abc import Callable, Iterator, Sequence
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")

# Called with the name of the work, the steps done and the steps in all.
listener: ContextVar[Callable[[str, int, int], None] | None] = ContextVar("listener", default=None)


def tracked(steps: Sequence[T], name: str) -> Iterator[T]:
    tell = listener.get()
    for done, step in enumerate(steps):
        if tell:
            tell(name, done, len(steps))
        yield step
    if tell:
        tell(name, len(steps), len(steps))
