"""The error that bad input raises, and helpers for its messages."""

from collections.abc import Iterable


class InputError(ValueError):
    """The input cannot be reported on as it stands. The message names the cause and the fix.

    `option` is the option that answers the refusal, `item` the coded item that it concerns, and
    `choices` the values among which the answer lies.
    """

    def __init__(
        self, message: str, *, option: str | None = None, item: str | None = None, choices: Iterable[str] = ()
    ) -> None:
        super().__init__(message)
        self.option = option
        self.item = item
        self.choices = tuple(choices)


def quoted(values: Iterable[object], most: int = 8) -> str:
    """List values for a message, cut short when they are many or long."""
    texts = [str(value) for value in values]
    shown = ", ".join(f"'{text if len(text) <= 50 else text[:47] + '...'}'" for text in texts[:most])
    return shown if len(texts) <= most else f"{shown} and {len(texts) - most:,} more"


def as_argument(values: Iterable[str], most: int = 12) -> str:
    """Join values as a user would type them after an option, safe to paste into a shell."""
    import shlex

    texts = [value.replace(",", "\\,") for value in values]
    return shlex.quote(",".join(texts[:most])) + (",..." if len(texts) > most else "")


def did_you_mean(typed: str, known: Iterable[str]) -> str:
    """Name the nearest known word; empty if none is near."""
    from difflib import get_close_matches

    by_key = {word.casefold(): word for word in known}
    nearest = get_close_matches(typed.casefold()[:100], by_key, n=1)
    return f"Did you mean '{by_key[nearest[0]]}'?" if nearest else ""


def suggestion(typed: str, known: Iterable[str]) -> str:
    """Name the nearest known word, or else list the known ones."""
    words = {word.casefold(): word for word in known}.values()
    return did_you_mean(typed, words) or f"Choose from {quoted(words, most=30)}."
