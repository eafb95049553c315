"""Files or Python data → cells → layout → scale → Ratings."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from agreeport.core import limits
from agreeport.core.progress import tracked
from agreeport.core.ratings import MISSING, Dataset, Ratings, Weighting
from agreeport.core.text import header_key
from agreeport.messages.errors import InputError, suggestion
from agreeport.messages.notices import notice
from agreeport.reading.arrangement import Arrangement, RawItem, rater_codes
from agreeport.reading.arrays import sheet_from_python
from agreeport.reading.designs import cases_recur, clustered_by_case, refuse_if_batches
from agreeport.reading.files import File
from agreeport.reading.formats import read_file
from agreeport.reading.scales import Told, code_item
from agreeport.reading.sheet import Sheet
from agreeport.reading.values import Values
from agreeport.reading.weights import Matrix, parse_weights
from agreeport.study.options import Options


def files_in(data: Any) -> list[File] | None:
    """The files that `data` names; None if it holds the ratings themselves."""
    given = data if isinstance(data, list | tuple) else [data]
    if given and all(isinstance(each, str | os.PathLike | File) for each in given):
        return [each if isinstance(each, File) else File.at(os.fspath(each)) for each in given]
    return None


def open_sheets(data: Any, options: Options) -> list[Sheet]:
    if files := files_in(data):
        return [sheet for file in files for sheet in read_file(file, options.sheet)]
    return [sheet_from_python(data, options.layout)]


def code_ratings(sheets: list[Sheet], found: Arrangement, options: Options) -> Dataset:
    settings = {header_key(name): own for name, own in options.item.items()}
    names = {header_key(item.name): item.name for item in found.items}
    for name in options.item:
        if header_key(name) not in names and not options.items:
            raise InputError(f"There are settings for '{name}', but no such item. {suggestion(name, names.values())}")
    weights = parse_weights(options.weights)
    items = _all_ratings(found.items, options, settings, weights)
    layout = {name: value for name, value in found.layout.items() if value}
    if "layout" not in layout and not (options.raters or options.items):
        refuse_if_batches(items)
    recurring = [notice("recurring_cases", column=options.by)] if cases_recur(items) else []
    items = tuple(map(clustered_by_case, items)) if recurring else items
    opening = notice(
        "read",
        sources=[os.path.basename(sheet.source) for sheet in sheets],  # noqa: PTH119
        rows=sum(map(len, sheets)),
        layout=layout.get("layout", "files"),
        assumed=not options.layout,
        case=list(layout.get("case", ())),
        count=layout.get("count"),
    )
    earlier = [_without_folders(each) for each in found.items[0].keyed.sheet.notices]
    earlier = [each for i, each in enumerate(earlier) if each not in earlier[:i]]
    return Dataset(items, layout, (opening, *earlier, *found.notices, *recurring))


def _all_ratings(
    items: Sequence[RawItem], options: Options, settings: Mapping[str, Any], weights: Weighting | Matrix | None
) -> tuple[Ratings, ...]:
    """Among many items, named weights are for those that have an order, as long as one has."""
    found, unordered = [], None
    for item in tracked(items, "reading"):
        own = settings.get(header_key(item.name), {})
        try:
            found.append(_ratings(item, options, own, weights))
        except InputError as refusal:
            if not isinstance(weights, Weighting) or "weights" in own or refusal.option not in ("levels", "weights"):
                raise
            unordered = unordered or refusal
            found.append(_ratings(item, options, own, None))
    if unordered and not any(each.scale.graded and each.weighting for each in found):
        raise unordered
    return tuple(found)


def _without_folders(found: dict[str, Any]) -> dict[str, Any]:
    """A summary is shared, and the path to a file is nobody else's business."""
    return found | {"source": os.path.basename(found["source"])} if "source" in found else found  # noqa: PTH119


def _ratings(item: RawItem, options: Options, own: Mapping[str, Any], weights: Weighting | Matrix | None) -> Ratings:
    limits.enforce(
        len(item.cells), limits.RATERS, "raters", "If raters are in rows, add --layout raters-in-rows.", "layout"
    )
    if "weights" in own:
        weights = parse_weights(own["weights"])
    elif own.get("scale", "ordinal") != "ordinal" and isinstance(weights, Weighting):
        weights = None
    told = Told(own.get("scale", options.scale), own.get("levels", options.levels), weights)
    values = Values(
        item.name,
        item.keyed.sheet,
        item.columns,
        told.levels,
        (*options.missing, *own.get("missing", ())),
        told.scale == "nominal",
    )
    coded = code_item(values, told)
    by_rater, duplicates = rater_codes(item, coded.codes)
    if len(by_rater) > 2 and not item.anonymous:
        # Each item may have been coded by its own raters.
        active = {rater: given for rater, given in by_rater.items() if given.codes.max(initial=MISSING) != MISSING}
        by_rater = active if len(active) > 1 else by_rater
    cases = item.keyed.cases
    if duplicates:
        cases = replace(cases, left_out={**cases.left_out, "duplicate": duplicates})
    raters = (
        tuple(rater.replace("Column ", "rater ") for rater in by_rater) if item.keyed.sheet.bare else tuple(by_rater)
    )
    return Ratings(
        item.name,
        coded.scale,
        raters,
        tuple(by_rater.values()),
        cases,
        coded.weighting,
        item.anonymous,
        own,
        tuple(coded.notices),
    )
