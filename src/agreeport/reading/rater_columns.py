"""Which columns of a wide table belong to which rater and item."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations

from agreeport.core.text import header_key, word_spans, words
from agreeport.messages.errors import InputError, as_argument, quoted, suggestion
from agreeport.reading.roles import (
    Role,
    ascends,
    have_same_values,
    header_role,
    is_distinct,
    is_prose,
    odd_one_out,
    share_values,
)
from agreeport.reading.sheet import Column, Sheet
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
    """A header that begins or ends with the likes of r1, rater_2, coder A or time1."""
    own = words(column.name)
    for at_end in (True, False):
        noun, mark = (own[-2:] if at_end else own[:2]) if len(own) > 1 else ("", "")
        if (noun in HEADERS["rater"] and (mark.isdigit() or len(mark) == 1)) or (
            noun in ("r", "t", "time") and mark.isdigit()
        ):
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
    # In `id, patient, clinician`, the patient is a rater too.
    identifiers = [column for column, role in zip(columns, roles, strict=True) if role == "case"]
    if candidates and any(map(is_distinct, identifiers)):
        also = [each for each in identifiers if not is_distinct(each) and have_same_values(each, candidates[0])]
        candidates = [column for column in columns if any(column is each for each in (*candidates, *also))]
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
    guesses = [list(dict.fromkeys(match.rater for match in reading)) for reading in coherent or readings]
    raise InputError(
        f"The headers of {sheet.source} seem to join items and raters, but not which is which. Name the raters: "
        f"{' or '.join(f'--raters {as_argument(guess)}' for guess in guesses)}.",
        option="raters",
        choices=[name for guess in guesses for name in guess],
    )


def _items_keep_their_scale(matches: list[RaterColumn]) -> bool:
    first: dict[str, Column] = {}
    return all(share_values(first.setdefault(header_key(m.item), m.column), m.column) for m in matches)


def _plain(sheet: Sheet, columns: list[Column]) -> list[RaterColumn]:
    """Headers that are mere names. A column is set aside only if its header and its values both differ."""
    series: dict[tuple[str, ...], list[Column]] = {}
    for column in columns:
        if (stem := series_stem(column)) is not None:
            series.setdefault(stem, []).append(column)
    panels = {stem: panel for stem, panel in series.items() if len(panel) > 1}
    if len(panels) == 1:
        ((stem, panel),) = panels.items()
        others = [column for column in columns if series_stem(column) != stem]
        if len(stem) == 1 and stem[0] in ("q", *HEADERS["item"], *HEADERS["case"]):
            raise InputError(
                f"The columns {quoted((column.name for column in panel), 4)} of {sheet.source} seem not to be raters. "
                "If each row is a rater, add --layout raters-in-rows; if they are raters, name them with --raters.",
                option="layout",
                choices=("raters-in-rows",),
            )
        if rivals := [other for other in others if share_values(other, panel[0])]:
            raise _unclear(
                sheet, columns, [column for column in columns if any(column is c for c in (*panel, *rivals))]
            )
        return [RaterColumn("", column.name, column) for column in panel]

    alike = [c for c in columns if any(share_values(c, other) for other in columns[:4] if other is not c)]
    if panels or len(alike) < len(columns):
        raise _unclear(sheet, columns, next(iter(panels.values()), alike if len(alike) > 1 else columns[-2:]))
    if 2 < len(columns) < _ENOUGH_TO_COMPARE:
        # `anx, anx_retest, dep, dep_retest` are two items.
        for short, long in permutations(columns, 2):
            if words(long.name)[:-1] == words(short.name):
                raise _unclear(sheet, columns, [short, long])
        if odd := (columns[0] if columns[0] is sheet.columns[0] and ascends(columns[0]) else odd_one_out(columns)):
            raise _unclear(sheet, columns, [column for column in columns if column is not odd])
    return [RaterColumn("", column.name, column) for column in columns]


def series_stem(column: Column) -> tuple[str, ...] | None:
    """The words before a closing number or letter, as in J1, J2 or `time a`, `time b`."""
    own = words(column.name)
    return own[:-1] if own and (own[-1].isdigit() or len(own[-1]) == 1) else None


def _unclear(sheet: Sheet, candidates: Sequence[Column], likely: Sequence[Column]) -> InputError:
    names = [column.name for column in sheet.columns if column.name]
    if len(sheet.columns) < 2:
        return InputError(
            f"{sheet.source} has one column. Agreement needs a column, or a file, for each rater.", option="raters"
        )
    among = quoted([column.name for column in candidates] if len(candidates) > 1 else names)
    return InputError(
        f"It is not clear which columns of {sheet.source} are raters, among {among}. Name them, such as "
        f"--raters {as_argument(column.name for column in likely if column.name)}. If one column says who rated, "
        "add --rater-column; if each rater has a file, give all the files.",
        option="raters",
        choices=names,
    )
