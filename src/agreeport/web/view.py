"""What the page shows for a set of files and fields: as much as could be read, then a report or a question."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from werkzeug.datastructures import MultiDict

from agreeport.api.jobs import Job
from agreeport.api.reports import Report
from agreeport.core.ratings import Ratings
from agreeport.core.text import clean, fold, header_key, natural
from agreeport.messages.errors import InputError
from agreeport.reading.arrangement import RawItem
from agreeport.reading.files import File
from agreeport.reading.sheet import Sheet
from agreeport.reading.vocabulary import CELLS
from agreeport.study.options import DEFAULTS, SPECS, Options
from agreeport.study.reading import read_study
from agreeport.study.writing import study_text
from agreeport.web.form import item_field, report_options

_MOST_LISTED = 30
_FIRST_ROWS, _FIRST_COLUMNS = 4, 12


@dataclass(frozen=True)
class Question:
    """A refusal, without the advice on what to type at a command line."""

    text: str
    option: str | None
    item: str | None
    choices: tuple[str, ...]

    @classmethod
    def of(cls, error: InputError) -> "Question":
        first, *rest = re.split(
            r"(?<=[.?])\s+(?=[A-Z])", re.sub(r"^--[a-z]+: (.)", lambda found: found[1].upper(), str(error))
        )
        text = " ".join([first, *(sentence for sentence in rest if " --" not in sentence)])
        text = re.sub(
            r"(?<!\S)--([a-z-]+)",
            lambda flag: f"“{flag[1].replace('-', ' ')}”" if flag[1].replace("-", "_") in SPECS else flag[0],
            text,
        )
        return cls(text, error.option, error.item, error.choices)


@dataclass(frozen=True)
class ItemView:
    """`levels` is empty where there are too many values to list."""

    name: str
    scale: str | None
    levels: Sequence[str]
    missing: Sequence[str]
    own: dict[str, Any]

    def field(self, setting: str) -> str:
        return item_field(setting, self.name)


class View:
    def __init__(self, files: list[File], form: MultiDict[str, str]) -> None:
        self.form, self.touched = form, form.getlist("touched")
        self.files = [file for file in files if file.suffix != ".toml"]
        self.options = DEFAULTS
        self.sheets: list[Sheet] = []
        self.layout: dict[str, Any] = {}
        self.raters: list[str] = []
        self.items: list[ItemView] = []
        self.report: Report | None = None
        self.question: Question | None = None
        self._raw: Sequence[RawItem] = ()
        self._coded: Sequence[Ratings] = ()
        try:
            self._read([file for file in files if file.suffix == ".toml"])
        except InputError as error:
            self.question = Question.of(error)
        self.items = self._items()

    def _items(self) -> list[ItemView]:
        coded = {item.name: item for item in self._coded}
        return [self._item(raw, coded.get(raw.name)) for raw in self._raw]

    def _read(self, studies: list[File]) -> None:
        if len(studies) > 1:
            raise InputError("Add one study file at a time.")
        stored = read_study(studies[0]) if studies else None
        if not self.files:
            raise InputError(f"Add the ratings too{': ' + ', '.join(stored.files) if stored else ''}.")
        if stored:  # the study's order decides which rater is first
            names = [name.replace("\\", "/").rsplit("/")[-1] for name in stored.files]
            self.files.sort(key=lambda file: names.index(file.name) if file.name in names else len(names))
        self._job = job = self._lenient_job(report_options(self.form, stored.options if stored else {}))
        self.options = job.options
        if not job.from_summary:
            self.sheets = job.sheets
            self._raw, self.layout = job.arrangement.items, dict(job.arrangement.layout)
            self.raters = list(
                dict.fromkeys(cells.rater for raw in self._raw if not raw.anonymous for cells in raw.cells)
            )
            job.options = self.options = self._for_these_items(job.options)
            self._coded = job.dataset.items
        for name in ("raters", "items"):
            if name in self.touched and not self.form.getlist(name):
                raise InputError(f"No {name[:-1]} is ticked.", option=name)
        report = Report(job)
        report.document  # noqa: B018 - rendered here, so that a refusal becomes a question
        self.report = None if self.question else report

    def _for_these_items(self, options: Options) -> Options:
        """Settings of an item or rater that is unticked just now wait until it is back."""
        items = {header_key(raw.name) for raw in self._raw}
        names = [pair for pair in options.rater_names if "=" not in pair or pair.partition("=")[0] in self.raters]
        own = {name: settings for name, settings in options.item.items() if header_key(name) in items}
        return replace(options, item=own, rater_names=tuple(names))

    @property
    def wants_files(self) -> bool:
        """Whether what was added looks like only a part of the ratings."""
        one_rater = len(self.sheets) == 1 and not self._raw and "raters" not in self.touched
        return not self.files or (one_rater and self.question is not None and self.question.option == "raters")

    def _lenient_job(self, options: dict[str, Any]) -> Job:
        """A half-typed value is asked about, while the rest of the form stays as it is."""
        try:
            return Job(self.files, options)
        except InputError as error:
            if error.option not in options:
                raise
            self.question = Question.of(error)
            return self._lenient_job({name: value for name, value in options.items() if name != error.option})

    def unshown_fields(self) -> list[tuple[str, str]]:
        """Settings of items that are not on the page just now, to be sent again with the next change."""
        shown = {item.name for item in self.items}
        fields = self.form.items(multi=True)
        return [
            (name, value) for name, value in fields if name.startswith("item:") and name.split(":", 2)[-1] not in shown
        ]

    def remarks(self) -> list[str]:
        """What reading did that the form does not show."""
        lines = self.report.messages_for("page") if self.report else []
        return [re.sub(r" \(--[^)]*\)|(?<=\.) If [^.]*--.*", "", line) for line in lines]

    def _item(self, raw: RawItem, coded: Ratings | None) -> ItemView:
        own = {name: getattr(self.options, name) for name in ("scale", "levels", "weights")} | dict(
            self.options.item.get(raw.name, {})
        )
        missing = [code for code in (*self.options.missing, *own.get("missing", ())) if code != "blank"]
        posted = self.form.getlist(item_field("levels", raw.name))
        if coded:
            levels = list(coded.scale.levels)
        elif all(len(column.values) <= _MOST_LISTED for column in raw.columns):
            seen = {fold(value): clean(value) for column in raw.columns for value in column.values}
            asked = [fold(each) for each in self.question.choices] if self.question else []
            found = sorted(
                (text for key, text in seen.items() if key not in CELLS["missing"] or key in asked), key=natural
            )
            levels = list({fold(level): level for level in (*own["levels"], *posted, *found)}.values())
        else:
            levels = []
        for place, level in enumerate(posted):  # a code marked as missing keeps its place, in case it is unmarked
            if level in missing and level not in levels:
                levels.insert(place, level)
        asked_about = (
            self.question.choices
            if self.question and self.question.option == "missing" and self.question.item == raw.name
            else ()
        )
        shown = dict.fromkeys([*(levels if len(levels) <= _MOST_LISTED else ()), *missing, *asked_about])
        return ItemView(raw.name, coded.scale.kind if coded else None, list(shown), missing, own)

    def value(self, name: str) -> Any:
        """What a field shows: what the user typed, else what was recognised, else the option."""
        if name in self.touched and SPECS[name].kind != "flag":
            return self.form.getlist(name) if SPECS[name].kind in ("list", "names") else self.form.get(name, "")
        found = self.layout.get(name) or getattr(self.options, name)
        return {"raters": self.raters, "items": [item.name for item in self.items]}.get(name) or found

    def choices(self, name: str) -> list[str]:
        """What a field can be set to. Once offered, a choice stays, so that unticking it does not hide it."""
        asked = (
            self.question.choices if self.question and self.question.option == name and not self.question.item else ()
        )
        value = self.value(name)
        current = [value] if isinstance(value, str) else list(value or ())
        columns = [column.name for sheet in self.sheets[:1] for column in sheet.columns[:200] if column.name]
        if name in ("raters", "items", "sheet"):
            plain = name == "raters" and len(self.sheets) == 1 and set(current) <= set(columns)
            columns = [each for each in columns if plain and each not in (self.value("case") or ())]
        return [
            each for each in dict.fromkeys([*self.form.getlist(f"offered:{name}"), *columns, *asked, *current]) if each
        ]

    def first_rows(self, sheet: Sheet) -> list[list[str]]:
        columns = sheet.columns[:_FIRST_COLUMNS]
        rows = ([column.cell(row)[:40] for column in columns] for row in range(min(len(sheet), _FIRST_ROWS)))
        return [[column.name for column in columns], *rows]

    def study(self) -> bytes:
        options = replace(self.options, item={name: own for name, own in self.options.item.items() if own})
        return study_text(self._job.dataset, options, [file.name for file in self.files], nouns=False).encode()
