"""Which numbers a refresh moved, so that the author can check the words around them."""

import re
from difflib import SequenceMatcher

_NUMBER = r"(?<![\w.])[−-]?(?:\d+(?:,\d{3})*(?:\.\d+)?|\.\d+)%?"
_WORD = re.compile(rf"{_NUMBER}|\w+")
_IS_NUMBER = re.compile(_NUMBER).fullmatch
_SHORT_TEXT = 60
_MOST_ALIGNED = 3000  # aligning two texts takes time that grows with the square of their words
_MOST_LISTED, _MOST_IN_A_ROW = 20, 4


def decimals(text: str) -> set[str]:
    return {word for word in _WORD.findall(text) if "." in word}


def what_moved(old: str, new: str) -> str:
    """Empty if the two read the same."""
    before, after = _WORD.findall(old), _WORD.findall(new)
    if before == after:
        return ""
    if max(len(old), len(new)) <= _SHORT_TEXT:
        return f"{' '.join(old.split())} → {' '.join(new.split())}"
    moves = [_worded(one, other) for one, other in _changed_numbers(before, after)]
    more = [f"and {len(moves) - _MOST_LISTED:,} more"] * (len(moves) > _MOST_LISTED)
    wording = ["the wording changed"] * (_without_numbers(before) != _without_numbers(after))
    return "; ".join([*moves[:_MOST_LISTED], *more, *wording])


def _worded(old: str, new: str) -> str:
    return f"{old} → {new}" if old and new else f"{old} removed" if old else f"{new} added"


def _without_numbers(words: list[str]) -> list[str]:
    return ["#" if _IS_NUMBER(word) else word for word in words]


def _changed_numbers(before: list[str], after: list[str]) -> list[tuple[str, str]]:
    """Numbers are paired by their place among the words."""
    frames = _without_numbers(before), _without_numbers(after)
    if frames[0] == frames[1]:
        return [(one, other) for one, other in zip(before, after, strict=True) if one != other]
    if max(map(len, frames)) > _MOST_ALIGNED:
        return []
    pairs: list[tuple[str, str]] = []
    for kind, old_start, old_end, new_start, new_end in SequenceMatcher(None, *frames, autojunk=False).get_opcodes():
        old, new = before[old_start:old_end], after[new_start:new_end]
        if kind == "equal":
            pairs += zip(old, new, strict=True)
        else:
            pairs.append((_numbers_among(old), _numbers_among(new)))
    return [(one, other) for one, other in pairs if one != other]


def _numbers_among(words: list[str]) -> str:
    numbers = list(filter(_IS_NUMBER, words))
    return f"{len(numbers):,} numbers" if len(numbers) > _MOST_IN_A_ROW else " ".join(numbers)
