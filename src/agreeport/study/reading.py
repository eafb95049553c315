"""Reads a study file: the ratings files and options that reproduce a report."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from agreeport.messages.errors import InputError, suggestion
from agreeport.reading.files import File
from agreeport.reading.weights import names_a_file
from agreeport.study.options import PER_ITEM, SPECS, parse_options

FORMAT = 1


@dataclass(frozen=True)
class Study:
    files: tuple[str, ...]
    options: Mapping[str, Any]

    def overridden_by(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """What the command line says also replaces the same setting of single items."""
        stored = dict(self.options)
        replaced = {name for name in PER_ITEM if name in given and name != "missing"}
        if "item" in stored:
            stored["item"] = {
                item: {name: value for name, value in own.items() if name not in replaced}
                for item, own in stored["item"].items()
            }
        if given.get("scale", "ordinal") != "ordinal" and not names_a_file(stored.get("weights")):
            stored.pop("weights", None)
        return stored | dict(given)


def read_study(file: File) -> Study:
    """Paths are relative to the study file. One that is not on disk may name no path but its ratings."""
    try:
        stored = {name.replace("-", "_"): value for name, value in tomllib.loads(file.text()).items()}
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError(f'{file.name}: {error}. Text needs straight quotes, as in rater_noun = "clinician".') from None
    version = stored.pop("format", FORMAT)
    if str(version) != str(FORMAT):
        raise InputError(f"{file.name} has format {version}, and this agreeport reads format {FORMAT}. Upgrade it.")
    known = ["files", "format", "item", *SPECS]
    for name in stored:
        if name not in known:
            raise InputError(f"{file.name} has no setting '{name}'. {suggestion(name, known)}")
    files = stored.pop("files", [])
    files = [files] if isinstance(files, str) else files
    if not isinstance(files, list) or not files or not all(isinstance(each, str) and each for each in files):
        raise InputError(f'{file.name} must name its ratings, as in files = ["ratings.csv"].')
    try:
        parse_options(stored)
    except InputError as error:
        raise InputError(f"{file.name}: {error}", option=error.option) from None

    for settings in (stored, *stored.get("item", {}).values()):
        for name, value in settings.items():
            if value and (names_a_file(value) if name == "weights" else name in SPECS and SPECS[name].kind == "path"):
                if not isinstance(file.content, Path):
                    raise InputError(f"{file.name} names a path under '{name}', which only the command line may read.")
                settings[name] = str(file.content.parent / Path(str(value)).expanduser())
    folder = file.content.parent if isinstance(file.content, Path) else Path()
    return Study(tuple(str(folder / each) for each in files), stored)
