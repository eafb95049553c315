"""Capitals, lists and plurals. Text that is Markup stays Markup, and all else gets escaped."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from markupsafe import Markup, escape

from agreeport.analysis.summary import Item
from agreeport.messages.errors import InputError
from agreeport.study.options import Options
from agreeport.wording.numbers import count

_MINOR = frozenset("a an and as at but by for if in nor of off on or per so the to up via yet".split())  # noqa: SIM905
_TAG_OR_WORD = re.compile(r"<(i|sub|sup)\b[^>]*>.*?</\1>|<[^>]*>|&#?\w+;|[^\W\d_][\w’]*", re.DOTALL)
_LEADING = re.compile(r"^\s*([a-zà-ÿ])(?![A-Z])")
_NUMBERED_RATER = re.compile(r"(?:(?:rater|r(?=[ _]?\d))[ _.-]?)?(\d+|[a-z])", re.IGNORECASE)


def sentence(text: str) -> str:
    """A capital first letter, with the rest left alone. Greek letters and names like pH stay as they are."""
    return type(text)(_LEADING.sub(lambda found: found[1].upper(), text))


def title(text: str) -> Markup:
    """APA title case. Symbols in italics and subscripts keep theirs."""

    def capitalised(found: re.Match[str]) -> str:
        minor = found[0] in _MINOR and found.string[: found.start()].rstrip()[-1:] not in ("", ":")
        return found[0] if minor else sentence(found[0])

    return Markup(_TAG_OR_WORD.sub(capitalised, str(escape(text)).strip()))


def listing(pieces: Iterable[str], conjunction: str = "and", most: int | None = None, rest: str = "others") -> Markup:
    """A list with the serial comma; with semicolons if its members hold commas."""
    texts = [escape(piece).strip() for piece in pieces]
    if most and len(texts) > most + 1:
        texts = [*texts[:most], escape(f"{count(len(texts) - most)} {rest}")]
    outside_brackets = (re.sub(r"<[^>]*>|\([^)]*\)|\[[^\]]*\]", "", text) for text in texts)
    separator = "; " if any(", " in text for text in outside_brackets) else ", "
    if len(texts) < 2 or (len(texts) == 2 and separator == ", "):
        return Markup(f" {conjunction} ").join(texts)
    separator = ", " if len(texts) == 2 else separator
    return Markup(separator).join([*texts[:-1], Markup("{} {}").format(conjunction, texts[-1])])


@dataclass(frozen=True)
class Noun:
    """`noun(n)` agrees with a count, and `noun.counted(n)` gives `three cases`."""

    one: str
    many: str

    def __call__(self, number: int) -> str:
        return self.one if number == 1 else self.many

    def counted(self, number: int) -> str:
        return f"{count(number)} {self(number)}"

    @classmethod
    def of(cls, typed: str, irregular: Mapping[str, str]) -> "Noun":
        """From the singular, the plural, or both as `focus/foci`."""
        if "/" in typed:
            one, _, many = typed.partition("/")
            return cls(one.strip(), many.strip())
        head, word, tail = re.fullmatch(r"(.*?)(\w*)((?: (?:of|with|in|for|from) .*)?\W*)", typed, re.DOTALL).groups()  # type: ignore[union-attr]
        for singular, plural in irregular.items():
            if word.lower() in (singular, plural):
                return cls(f"{head}{word[0]}{singular[1:]}{tail}", f"{head}{word[0]}{plural[1:]}{tail}")
        if re.search(r"(?<![siu])s$", word):
            return cls(
                head
                + re.sub(r"(?<=[^aeiou])ies$", "y", re.sub(r"(?<=ss|sh|ch)es$|(?<=x)es$|(?<!ie)s$", "", word))
                + tail,
                typed,
            )
        plural = re.sub(r"(?<=[^aeiou])y$", "ie", re.sub(r"is$", "e", word))
        return cls(typed, head + plural + ("es" if re.search(r"(s|x|z|sh|ch)$", plural) else "s") + tail)


class Voice:
    """The user's nouns and display names. In an intrarater study the `source` of a rating is an occasion."""

    def __init__(self, options: Options, items: Sequence[Item], words: Mapping[str, Any]) -> None:
        irregular = words["plurals"]
        self._irregular = irregular
        self.rater, self.case = self.noun(options.rater_noun), self.noun(options.case_noun)
        self.source = self.noun(words["nouns"]["occasion"]) if options.intrarater else self.rater
        raters = list(dict.fromkeys(rater for item in items for rater in item.raters))
        self._raters = _display_names(options.rater_names, raters, "rater_names")
        self._items = _display_names(options.item_names, [item.name for item in items], "item_names")

    def noun(self, typed: str) -> Noun:
        return Noun.of(str(typed), self._irregular)

    def rater_name(self, name: str) -> str:
        if name in self._raters:
            return self._raters[name]
        if numbered := _NUMBERED_RATER.fullmatch(name):
            return f"{sentence(self.source.one)}\u00a0{numbered[1].upper()}"
        if not re.fullmatch(r"[^\W_]+(?:[_ ][^\W_]+)*", name):
            return name
        parts = re.sub(r"(?<=[a-z]{4})(?=\d+$|[A-Z]$)", "_", name).replace("_", " ").split()
        return re.sub(r" (?=\w$|\d+$)", "\u00a0", " ".join(map(sentence, parts)))

    def item_name(self, item: Item) -> str:
        return self._items.get(item.name) or item.title or (self.column_name(item.name))

    @staticmethod
    def column_name(name: str) -> str:
        return name.replace("_", " ") if re.fullmatch(r"[^\W_]+(?:_[^\W_]+)+", name) else name


def _display_names(given: Sequence[str], names: Sequence[str], option: str) -> dict[str, str]:
    by_key = {name.casefold(): name for name in names}
    if given and all("=" in each for each in given):
        shown = {}
        for name, _, display in (each.partition("=") for each in given):
            if name.strip().casefold() not in by_key:
                raise InputError("unknown_name", option=option, typed=name.strip(), known=names)
            shown[by_key[name.strip().casefold()]] = display.strip() or name
        return _distinct(shown, option)
    if given and len(given) != len(names):
        raise InputError("too_few_names", option=option, count=len(names), first=names[0])
    return _distinct(dict(zip(names, given, strict=False)), option)


def _distinct(shown: dict[str, str], option: str) -> dict[str, str]:
    if len(set(shown.values())) < len(shown):
        raise InputError("same_name_twice", option=option)
    return shown
