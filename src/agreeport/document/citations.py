"""APA 7 citations and reference entries."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import groupby
from typing import Any

from agreeport.document.blocks import joined, printable
from agreeport.document.model import NO_BREAK, Run, Runs, Work
from agreeport.messages.errors import InputError


def read_works(entries: Mapping[str, Any]) -> dict[str, Work]:
    works = {}
    for key, entry in entries.items():
        try:
            details = {name: printable(str(value)) for name, value in entry.items()}
            authors = [entry["authors"]] if isinstance(entry["authors"], str) else entry["authors"]
            works[key] = Work(
                key,
                (printable(authors[0]), *map(printable, authors[1:])),
                int(entry["year"]),
                details["title"],
                details,
            )
        except (AttributeError, LookupError, TypeError, ValueError):
            raise InputError("reference_entry", option="templates", key=key) from None
    return works


def _order(work: Work) -> tuple[tuple[str, ...], int, str]:
    return tuple(author.casefold() for author in work.authors), work.year, work.title.casefold()


class Bibliography:
    """The works that a document cites, in the order of its reference list."""

    def __init__(self, cited: Iterable[Work]) -> None:
        self.works = tuple(sorted(cited, key=_order))
        self._years = {}
        for _, group in groupby(self.works, lambda work: (work.authors, work.year)):
            twins = list(group)
            for place, work in enumerate(twins):
                self._years[work.key] = f"{work.year}{chr(ord('a') + place) if len(twins) > 1 else ''}"

    def cite(self, keys: Iterable[str], form: str) -> str:
        wanted = set(keys)
        in_prose = form in ("narrative", "possessive")
        cited = (work for work in self.works if work.key in wanted)
        groups = [
            (names, ", ".join(self._years[work.key] for work in works))
            for names, works in groupby(cited, lambda work: _surnames(work, "and" if in_prose else "&"))
        ]
        if in_prose:
            return " and ".join(f"{names}{'’s' if form == 'possessive' else ''} ({years})" for names, years in groups)
        text = "; ".join(f"{names}, {years}" for names, years in groups)
        return text if form == "bare" else f"({text})"

    def entry(self, work: Work) -> Runs:
        return joined(self._entry(work))

    def _entry(self, work: Work) -> Iterator[Run]:
        *others, last = work.authors
        details = work.details
        names = f"{', '.join(others)}, & {last}" if others else last
        yield Run(f"{names.removesuffix('.')}. ({self._years[work.key]}). ")
        stop = "" if work.title.endswith(("?", "!")) else "."
        if "journal" in details:
            pieces = re.split("</?i>", work.title + stop + " ")
            yield from (Run(piece, italic=bool(place % 2)) for place, piece in enumerate(pieces))
            yield Run(details["journal"], italic=True)
            if "volume" in details:
                yield from (Run(", "), Run(details["volume"], italic=True))
            yield Run(f"({details['issue']})" if "issue" in details else "")
            yield Run(f", {details['pages']}." if "pages" in details else ".")
        else:
            yield Run(work.title, italic=True)
            yield Run(f" ({details['edition']} ed.)." if "edition" in details else stop)
            yield Run(f" {details['publisher']}." if "publisher" in details else "")
        if "doi" in details:
            link = f"https://doi.org/{details['doi']}"
            yield from (Run(" "), Run(link, link=link))


def _surnames(work: Work, conjunction: str) -> str:
    names = [author.split(",")[0] for author in work.authors]
    return f"{names[0]} et{NO_BREAK}al." if len(names) > 2 else f" {conjunction} ".join(names)
