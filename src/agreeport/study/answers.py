"""From the answer to a question to the options that hold it. The terminal and the page share this."""

from collections.abc import Mapping, Sequence
from typing import Any

from agreeport.messages.questions import Question
from agreeport.study.options import NO_CODES, NO_MERGES, PER_ITEM, split_list

# An answer adds to these, where it replaces any other option.
_GROWING = ("missing", "merge", "where", "sheet")
_NONE_OF_THE_REST = {"missing": NO_CODES, "merge": NO_MERGES}


def chosen(question: Question, choices: Sequence[Any]) -> list[Any]:
    """The value for some of a question's choices. It settles the others too, so that they are not asked again."""
    leaves_some = len(choices) < len(question.choices) and question.option in _NONE_OF_THE_REST
    return [*choices, _NONE_OF_THE_REST[question.option]] if leaves_some else list(choices)


def answered(given: Mapping[str, Any], option: str, value: Any, items: Sequence[str] = ()) -> dict[str, Any]:
    """`given` with one more answer, for these items alone if any are named."""
    if not items or option not in PER_ITEM:
        return _with(given, option, value)
    own = dict(given.get("item") or {})
    return {**given, "item": own | {item: _with(own.get(item, {}), option, value) for item in items}}


def _with(settings: Mapping[str, Any], option: str, value: Any) -> dict[str, Any]:
    if option in _GROWING:
        added = [value] if isinstance(value, str) else value
        value = list(dict.fromkeys([*_as_list(settings.get(option) or ()), *added]))
    return {**settings, option: value}


def _as_list(value: Any) -> list[str]:
    return [f"{key}={each}" for key, each in value.items()] if isinstance(value, Mapping) else split_list(value)
