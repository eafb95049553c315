"""Gives a typer command the options that options.py defines."""

import inspect
from collections.abc import Callable, Iterable
from typing import Any, TypeVar

import typer

from agreeport.messages.phrasing import flag
from agreeport.study.options import DEFAULTS, LISTS, SPECS, split_list

Command = TypeVar("Command", bound=Callable[..., None])


def with_options(names: Iterable[str]) -> Callable[[Command], Command]:
    """Replace the command's **options by these. Values stay text, since options.py checks them."""

    def decorate(command: Command) -> Command:
        signature = inspect.signature(command)
        own = [each for each in signature.parameters.values() if each.kind != each.VAR_KEYWORD]
        added = [_parameter(name) for name in names]
        command.__signature__ = signature.replace(parameters=[*own, *added])  # type: ignore[attr-defined]
        command.__annotations__ = {each.name: each.annotation for each in (*own, *added)}
        return command

    return decorate


def _parameter(name: str) -> inspect.Parameter:
    spec, default = SPECS[name], getattr(DEFAULTS, name)
    text = spec.help + (f" One of: {', '.join(spec.choices)}." if spec.choices else "")
    text += f" Default: {default}." if default else ""
    kind: Any = bool | None if spec.kind == "flag" else list[str] | None if spec.kind in LISTS else str | None
    option = typer.Option(
        None, flag(name), help=text, metavar=spec.value_name, rich_help_panel=spec.group, show_default=False
    )
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=option, annotation=kind)


def given(options: dict[str, Any]) -> dict[str, Any]:
    """The options that were typed. A list may be given with commas, by repeating its option, or both."""
    return {
        name: [piece for each in value for piece in split_list(each)] if SPECS[name].kind in LISTS else value
        for name, value in options.items()
        if value not in (None, False, [], ())
    }
