"""A row for each case and a column for each rater, or for each item and rater."""

from dataclasses import replace

from agreeport.core.ratings import Cases
from agreeport.core.text import header_key
from agreeport.messages.errors import InputError, quoted
from agreeport.messages.notices import Notice, notice
from agreeport.reading.arrangement import Arrangement, Cells, RawItem, chosen_items
from agreeport.reading.cases import Keyed, filled_down, key_rows, row_numbers, tell_rows_apart
from agreeport.reading.rater_columns import RaterColumn, is_item, named_raters, recognised_raters
from agreeport.reading.roles import Role, roles_of
from agreeport.reading.sheet import Column, Sheet
from agreeport.study.options import Options

UNNAMED_ITEM = "rating"


def arrange_array(sheet: Sheet, options: Options) -> Arrangement:
    """Every column is a rater. With no headers to pick from, --raters names them."""
    for option in ("case", "count", "cluster", "by", "rater_column", "items"):
        if getattr(options, option):
            raise InputError(f"An array has no column names for {option}. Pass a DataFrame.", option=option)
    raters = options.raters or [column.name.replace("Column ", "rater ") for column in sheet.columns]
    if len(set(raters)) != len(sheet.columns) or len(raters) < 2:
        raise InputError(f"The data have {len(sheet.columns)} columns, and need a rater for each of two or more.")
    keyed = Keyed(sheet, Cases(len(sheet), keys=(row_numbers(sheet),)), None)
    cells = [Cells(rater, place) for place, rater in enumerate(raters)]
    return Arrangement([RawItem(UNNAMED_ITEM, keyed, sheet.columns, cells)], {"layout": "wide"})


def arrange_wide(sheet: Sheet, options: Options) -> Arrangement:
    reserved = [sheet.column(name, "case") for name in options.case]
    reserved += [sheet.column(name, each) for each in ("count", "cluster", "by") if (name := getattr(options, each))]
    roles = roles_of(sheet)
    free = {place: column for place, column in enumerate(sheet.columns) if not any(column is c for c in reserved)}
    if options.raters:
        matches = named_raters(sheet, list(free.values()), options.raters)
    else:
        matches = recognised_raters(sheet, list(free.values()), [roles[place] for place in free])
    by_item = _by_item(sheet, matches, options)

    places = {id(column): place for place, column in free.items()}
    rated = {places[id(match.column)] for match in matches}
    spare = [(column, roles[place]) for place, column in free.items() if place not in rated]
    key, notices = (
        ([column.name for column in reserved[: len(options.case)]], []) if options.case else _key(sheet, spare, options)
    )
    if len(key) > 1:
        sheet = filled_down(sheet, key)
    keyed = key_rows(sheet, key, options, {}, rows_are_cases=True)
    items = [
        RawItem(
            name,
            keyed,
            [keyed.sheet.columns[places[id(match.column)]] for match in own],
            [Cells(match.rater, i) for i, match in enumerate(own)],
        )
        for name, own in by_item.items()
    ]
    used = {id(match.column) for own in by_item.values() for match in own}
    unused = [c.name for c in free.values() if id(c) not in used and c.name not in key and c.name and c.values]
    if options.raters:  # of what the user left out, only a column that looks like a named rater's is worth a word
        unused = [match.column.name for match in matches if id(match.column) not in used]
    if unused and not options.items:
        notices.append(notice("unused_columns", columns=unused, option="items" if len(by_item) > 1 else "raters"))
    raters = list(dict.fromkeys(match.rater for own in by_item.values() for match in own))
    layout = {"layout": "wide", "raters": raters, "case": key, "count": options.count}
    return Arrangement(items, layout | ({"items": list(by_item)} if len(by_item) > 1 else {}), notices)


def _by_item(sheet: Sheet, matches: list[RaterColumn], options: Options) -> dict[str, list[RaterColumn]]:
    item_names: dict[str, str] = {}
    rater_names = {header_key(rater): rater for rater in options.raters if any(m.rater == rater for m in matches)}
    grouped: dict[str, dict[str, RaterColumn]] = {}
    for match in matches:
        item = item_names.setdefault(header_key(match.item), match.item or UNNAMED_ITEM)
        rater = rater_names.setdefault(header_key(match.rater), match.rater)
        if rater in grouped.setdefault(item, {}):
            raise InputError(f"{sheet.source} has two columns called {quoted([match.column.name])}. Rename one.")
        grouped[item][rater] = replace(match, rater=rater)
    order = {rater: place for place, rater in enumerate(rater_names.values())}
    ordered = {
        item: sorted(own.values(), key=lambda m: order[m.rater]) for item, own in grouped.items() if len(own) > 1
    }
    if not options.items:
        ordered = {item: own for item, own in ordered.items() if all(map(is_item, own))} or ordered
    if not ordered:
        raise InputError("Agreement needs two or more raters. Name them with --raters.", option="raters")
    return {name: ordered[name] for name in chosen_items(ordered, options.items, sheet.source)}


def _key(sheet: Sheet, spare: list[tuple[Column, Role]], options: Options) -> tuple[list[str], list[Notice]]:
    """The identifiers, joined by as many other columns as it takes to tell the rows apart."""
    named = [(column, role) for column, role in spare if column.values and len(sheet.find(column.name)) == 1]
    key = [column for column, role in named if role == "case"]
    if not key or options.count:
        return [column.name for column, role in named if role == "index" and tell_rows_apart([column])][:1], []
    given = [sheet.column(name, each) for each in ("cluster", "by") if (name := getattr(options, each))]
    others = [column for wanted in ("context", "index", "ratings") for column, role in named if role == wanted]
    for count in range(min(len(others), 8) + 1):
        names = [column.name for column in (*key, *others[:count])]
        trial = filled_down(sheet, names) if len(names) > 1 else sheet
        if tell_rows_apart([*given, *(trial.column(name, "case") for name in names)]):
            return names, [notice("repeated_cases", column=key[0].name)] if count and not options.cluster else []
    return [column.name for column in (*key, *others[:8])], []
