"""A finished report or plan: it renders, saves, and shows itself in a notebook."""

import copy
import json
import os
import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from agreeport import writers
from agreeport.analysis import wording_of
from agreeport.analysis.planning import SamplePlan
from agreeport.api.jobs import Job
from agreeport.document.assembly import Draft
from agreeport.document.model import Document, Page, Paragraph, Runs
from agreeport.messages import phrasing
from agreeport.messages.errors import InputError
from agreeport.study.options import DEFAULTS
from agreeport.wording.rendering import PlanRenderer, SummaryRenderer
from agreeport.writers.saving import check_target, save_all

if TYPE_CHECKING:
    import pandas as pd

FORMATS = (*writers.FORMATS, "json")
_ENDINGS = {f".{name}": name for name in FORMATS if name != "text"}
_ENDINGS |= {".txt": "text", ".htm": "html", ".markdown": "md", ".qmd": "md", ".rmd": "md"}


def format_of(path: Path) -> str:
    if path.suffix.lower() not in _ENDINGS:
        raise InputError("unknown_ending", path=path)
    return _ENDINGS[path.suffix.lower()]


class Inline(str):
    """One statistic as plain text. In a notebook or Quarto it shows with its italics and subscripts."""

    runs: Runs = ()

    def _repr_markdown_(self) -> str:
        from agreeport.writers.markdown import inline

        return inline(self.runs)

    def _repr_html_(self) -> str:
        from agreeport.writers.html import inline

        return inline(self.runs)


class Written(ABC):
    """What a report and a plan share."""

    def __init__(self, job: Job) -> None:
        self._options, self.inputs = job.options, job.inputs
        self._filling_messages: list[str] = []

    @property
    @abstractmethod
    def _draft(self) -> Draft: ...

    @property
    def messages(self) -> list[str]:
        """What was read and assumed, and what the author must still add."""
        return self.messages_in(phrasing.python)

    @abstractmethod
    def messages_in(self, interface: phrasing.Interface) -> list[str]:
        """The messages, with options named as this interface has them."""

    @abstractmethod
    def to_dict(self) -> dict[str, Any]: ...

    def _runs_of(self, statistic: str) -> Runs:
        raise InputError("plan_statistic", name=statistic)

    def _statistic_names(self) -> Iterator[str]:
        return iter(())

    @property
    def _first_numbers(self) -> dict[str, int]:
        return {"Table": self._options.first_table, "Figure": self._options.first_figure}

    @property
    def parts(self) -> list[str]:
        """The names that `part` takes."""
        return self._draft.part_names

    def part(self, *names: str) -> Self:
        """Only these parts, such as "results" or "table1"."""
        for name in names:
            self._draft.part(name)
        chosen = copy.copy(self)
        chosen._options = replace(self._options, part=names)
        vars(chosen).pop("document", None)
        return chosen

    @cached_property
    def document(self) -> Document:
        options, firsts = self._options, self._first_numbers
        draft = self._draft.renumbered(lambda display: display.number + firsts[type(display).__name__] - 1)
        head = " ".join(filter(str.isprintable, (options.running_head or "").upper().split()))
        return draft.assemble(
            Page(options.paper, options.font, head, options.fragment), options.part, options.tables == "end"
        )

    def render(self, format: str = "text") -> str:
        """The whole as text, md, html, tex, bib or json."""
        if format in ("docx", "pdf"):
            raise InputError("format_not_text", format=format)
        return self.to_bytes(format).decode()

    def to_bytes(self, format: str) -> bytes:
        """The content of a file in any format."""
        return self._content(format, None)

    def _content(self, format: str, attach: writers.Attach | None) -> bytes:
        if format not in FORMATS:
            raise InputError("unknown_format", typed=format, known=FORMATS)
        if format == "json":
            return (json.dumps(self.to_dict(), indent=1, ensure_ascii=False, allow_nan=False) + "\n").encode(
                errors="replace"
            )
        if self._options.into and format in ("docx", "md"):
            from agreeport.manuscript import fill
            from agreeport.manuscript.contents import Contents

            contents = Contents(self._draft, self._runs_of, self._statistic_names, self._first_numbers)
            self._filling_messages = contents.messages
            return fill(self._options.into, format, contents, attach)
        return writers.write(self.document, format, attach)

    def files(self, *paths: str | os.PathLike[str]) -> dict[Path, bytes]:
        """What `save` would write. Markdown and LaTeX keep each figure in a file beside them."""
        targets = {Path(path).expanduser(): format_of(Path(path)) for path in paths}
        if self._options.into and format_of(Path(self._options.into)) not in targets.values():
            raise InputError("into_needs_output", ending=Path(self._options.into).suffix)
        found: dict[Path, bytes] = {}
        for path, format in targets.items():
            check_target(path, self.inputs)
            attached: dict[Path, bytes] = {}

            def attach(ending: str, content: bytes, path: Path = path, attached: dict[Path, bytes] = attached) -> str:
                name = f"{re.sub(r'[^A-Za-z0-9-]+', '-', path.stem)}-figure{len(attached) + 1}.{ending}"
                attached[path.with_name(name)] = content
                return name

            found[path] = self._content(format, attach)
            found |= attached
        return found

    def save(self, *paths: str | os.PathLike[str]) -> None:
        """Write to each path in the format that its ending names."""
        save_all(self.files(*paths), self.inputs)

    def __str__(self) -> str:
        return self.render()

    __repr__ = __str__

    def _repr_markdown_(self) -> str:
        return writers.write(self.document, "md").decode()

    def _repr_html_(self) -> str:
        return writers.write(replace(self.document, page=replace(self.document.page, fragment=True)), "html").decode()


class Report(Written):
    """The result of `report`."""

    def __init__(self, job: Job) -> None:
        super().__init__(job)
        self.summary = replace(job.summary, wording=wording_of(job.options))
        self._renderer = SummaryRenderer(self.summary, job.options)

    @property
    def _draft(self) -> Draft:
        return self._renderer.draft

    def messages_in(self, interface: phrasing.Interface) -> list[str]:
        audience = "page" if interface is phrasing.page else "report"
        return [*self._renderer.messages(audience, interface), *self._filling_messages]

    def to_dict(self) -> dict[str, Any]:
        return self.summary.to_dict(points="bland-altman" in self._renderer.figures)

    def to_frame(self) -> "pd.DataFrame":
        """One row for each item and statistic."""
        return self.summary.to_frame()

    def statistic(self, name: str = "primary") -> Inline:
        """One statistic in APA style, such as "kappa_linear", "kappa.ci" or, of many items, "smile.primary"."""
        from agreeport.writers.text import inline

        runs = self._runs_of(name)
        text = Inline(inline(runs))
        text.runs = runs
        return text

    def _statistic_names(self) -> Iterator[str]:
        return self._renderer.statistic_names()

    def _runs_of(self, statistic: str) -> Runs:
        blocks = self._renderer.statistic(statistic).assemble(Page()).blocks
        return tuple(run for block in blocks if isinstance(block, Paragraph) for run in block.runs)


class Plan(Written):
    """The result of `plan`: `n` cases, and the half-width of the interval that they give."""

    def __init__(self, result: SamplePlan, job: Job) -> None:
        super().__init__(job)
        self._job = job
        self.n, self.half_width, self.power = result.n, result.half_width, result.power
        self._result, self._renderer = result, PlanRenderer(result, job.options)

    @property
    def _draft(self) -> Draft:
        return self._renderer.draft

    def messages_in(self, interface: phrasing.Interface) -> list[str]:
        if self._result.basis != "pilot":
            return []
        return SummaryRenderer(self._job.summary, DEFAULTS).messages("plan", interface)

    def to_dict(self) -> dict[str, Any]:
        return self._result.to_dict()
