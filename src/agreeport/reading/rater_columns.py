"""Which columns of a wide table belong to which rater and item."""

from collections.abc import Sequence
from dataclasses import dataclass

from agreeport.errors import InputError, as_argument, quoted, suggestion
from agreeport.reading.roles import Role, header_role, is_prose, settles_the_others, share_values
from agreeport.reading.sheet import Column, Sheet
from agreeport.reading.text import header_key, word_spans, words
from agreeport.reading.vocabulary import HEADERS

_EDGE = " _-.:,/|()[]"
_ENOUGH_TO_COMPARE = 30


@dataclass(frozen=True)
class RaterColumn:
    """`item` is empty when the header is the rater's name alone."""

    item: str
    rater: str
    column: Column


def _cut(header: str, count: int, at_end: bool) -> tuple[str, str]:
    """Split `count` words off one end of a header; gives the rest, then those words."""
    spans = word_spans(header)
    start, end = (spans[-count][0], spans[-1][1]) if at_end else (spans[0][0], spans[count - 1][1])
    return (header[:start] if at_end else header[end:]).strip(_EDGE), header[start:end]


def named_raters(sheet: Sheet, columns: Sequence[Column], raters: Sequence[str]) -> list[RaterColumn]:
    """A column is a rater's when its header is the name, or an item and the name in either order."""
    if len({header_key(rater) for rater in raters}) < len(raters):
        raise InputError("--raters names the same rater twice.", option="raters")
    whole = {header_key(column.name) for column in columns}
    if all(header_key(rater) in whole for rater in raters):
        found = [sheet.column(rater, "raters") for rater in raters]
        return [RaterColumn("", column.name, column) for column in found]
    matches: list[RaterColumn] = []
    longest_first = sorted(raters, key=lambda rater: -len(words(rater)))
    for column in columns:
        matches += [match for rater in longest_first if (match := _match(column, rater))][:1]
    for rater in raters:
        if not any(match.rater == rater for match in matches):
            names = [column.name for column in sheet.columns]
            message = f"{sheet.source} has no column for the rater '{rater}'. {suggestion(rater, names)}"
            raise InputError(message, option="raters", choices=names)
    if not _share_an_item(matches):
        # Each rater has one column, whose other words are no item: `rater_a`, `b_score`.
        if len(matches) > len(raters):
            names = [match.column.name for match in matches]
            raise InputError(
                f"No item has two raters among {quoted(names)}. Give --raters whole headers.", option="raters"
            )
        matches = [RaterColumn("", match.rater, match.column) for match in matches]
    elif all(
        words(match.item) == words(matches[0].item) and match.item.casefold() in HEADERS["rater"] for match in matches
    ):
        matches = [RaterColumn("", match.column.name, match.column) for match in matches]
    return matches


def _match(column: Column, rater: str) -> RaterColumn | None:
    own, name = words(column.name), words(rater)
    if header_key(column.name) == header_key(rater):
        return RaterColumn("", rater, column)
    for at_end in (True, False):
        if name and (own[-len(name) :] if at_end else own[: len(name)]) == name:
            return RaterColumn(_cut(column.name, len(name), at_end)[0], rater, column)
    return None


def _share_an_item(matches: Sequence[RaterColumn]) -> bool:
    pairs = {(header_key(match.item), header_key(match.rater)) for match in matches}
    return len({item for item, _ in pairs}) < len(pairs)


def _tagged(column: Column) -> RaterColumn | None:
    """A header that begins or ends with the likes of r1, rater_2 or coder A."""
    own = words(column.name)
    for at_end in (True, False):
        noun, mark = (own[-2:] if at_end else own[:2]) if len(own) > 1 else ("", "")
        if (noun in HEADERS["rater"] and (mark.isdigit() or len(mark) == 1)) or (noun == "r" and mark.isdigit()):
            item, rater = _cut(column.name, 2, at_end)
            return RaterColumn(item, rater, column)
    return None


def has_rater_headers(columns: Sequence[Column], raters: Sequence[str]) -> bool:
    if raters:
        return all(any(_match(column, rater) for column in columns) for rater in raters)
    return _share_an_item([match for column in columns if (match := _tagged(column))])


def recognised_raters(sheet: Sheet, columns: Sequence[Column], roles: Sequence[Role]) -> list[RaterColumn]:
    candidates = [column for column, role in zip(columns, roles, strict=True) if role == "ratings" and column.values]
    tagged = [match for column in columns if (match := _tagged(column))]
    if _share_an_item(tagged):
        taken = {id(match.column) for match in tagged}
        rated = [match.column for match in tagged if is_item(match)]
        if len({header_key(match.item) for match in tagged if is_item(match)}) == 1:
            rivals = [each for each in candidates if id(each) not in taken and share_values(each, rated[0])]
            if rivals:
                raise _unclear(sheet, [*rated, *rivals], rated)
        return tagged
    if len(candidates) < 2:
        raise _unclear(sheet, candidates, sheet.columns[-2:])
    return _grid(sheet, candidates) or _plain(sheet, candidates)


def is_item(match: RaterColumn) -> bool:
    return not match.item or (header_role(match.item) not in ("note", "case") and not is_prose(match.column))


def _grid(sheet: Sheet, columns: list[Column]) -> list[RaterColumn] | None:
    """Headers such as smile_ann, smile_bob, topic_ann, topic_bob. The values must show which word is the rater."""
    columns = [column for column in columns if len(words(column.name)) > 1]
    readings = []
    for at_end in (True, False):
        matches = [RaterColumn(*_cut(column.name, 1, at_end), column) for column in columns]
        items, raters = ({header_key(getattr(match, side)) for match in matches} for side in ("item", "rater"))
        if len(items) > 1 and len(raters) > 1 and len(matches) > 0.75 * len(items) * len(raters):
            readings.append(matches)
    if not readings:
        return None
    coherent = [matches for matches in readings if _items_keep_their_scale(matches)]
    if len(coherent) == 1 and not _items_keep_their_scale(
        [RaterColumn(m.rater, m.item, m.column) for m in coherent[0]]
    ):
        return coherent[0]
    guess = list(dict.fromkeys(match.rater for match in (coherent or readings)[0]))
    raise InputError(
        f"The headers of {sheet.source} seem to join items and raters, but not which is which. "
        f"Name the raters, such as --raters {as_argument(guess)}.",
        option="raters",
        choices=guess,
    )


def _items_keep_their_scale(matches: list[RaterColumn]) -> bool:
    first: dict[str, Column] = {}
    return all(share_values(first.setdefault(header_key(m.item), m.column), m.column) for m in matches)


def _plain(sheet: Sheet, columns: list[Column]) -> list[RaterColumn]:
    """Headers that are mere names. A column is set aside only if its header and its values both differ."""
    series: dict[tuple[str, ...], list[Column]] = {}
    for column in columns:
        if (stem := _series_stem(column)) is not None:
            series.setdefault(stem, []).append(column)
    panels = {stem: panel for stem, panel in series.items() if len(panel) > 1}
    if len(panels) == 1:
        ((stem, panel),) = panels.items()
        others = [column for column in columns if _series_stem(column) != stem]
        are_items = stem == ("q",) or (len(stem) == 1 and stem[0] in HEADERS["item"])
        if are_items or any(share_values(other, panel[0]) for other in others):
            raise _unclear(sheet, columns, panel)
        return [RaterColumn("", column.name, column) for column in panel]

    alike = [c for c in columns if any(share_values(c, other) for other in columns[:4] if other is not c)]
    if panels or len(alike) < len(columns):
        raise _unclear(sheet, columns, next(iter(panels.values()), alike if len(alike) > 1 else columns[-2:]))
    for column in columns if 2 < len(columns) < _ENOUGH_TO_COMPARE else ():
        others = [other for other in columns if other is not column]
        if settles_the_others(column, others):
            raise _unclear(sheet, columns, others)
    return [RaterColumn("", column.name, column) for column in columns]


def _series_stem(column: Column) -> tuple[str, ...] | None:
    """The words before a closing number or letter, as in J1, J2 or `time a`, `time b`."""
    own = words(column.name)
    return own[:-1] if own and (own[-1].isdigit() or len(own[-1]) == 1) else None


def _unclear(sheet: Sheet, candidates: Sequence[Column], likely: Sequence[Column]) -> InputError:
    names = [column.name for column in sheet.columns if column.name]
    if len(sheet.columns) < 2:
        return InputError(f"{sheet.source} has one column. Agreement needs a column, or a file, for each rater.")
    among = quoted([column.name for column in candidates] if len(candidates) > 1 else names)
    return InputError(
        f"It is not clear which columns of {sheet.source} are raters, among {among}. Name them, such as "
        f"--raters {as_argument(column.name for column in likely)}. If one column says who rated, "
        "add --rater-column; if each rater has a file, give all the files.",
        option="raters",
        choices=names,
    )
