"""Reads a study file: the ratings files and options that reproduce a report."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from agreeport.messages.errors import InputError
from agreeport.study.options import PER_ITEM, SPECS, names_a_file, parse_options

FORMAT = 1


@dataclass(frozen=True)
class StudyFile:
    files: tuple[str, ...]
    options: Mapping[str, Any]

    def overridden_by(self, given: Mapping[str, Any]) -> dict[str, Any]:
        """What the command line says also replaces the same setting of single items."""
        stored = dict(self.options)
        replaced = {name for name in PER_ITEM if name in given and name not in ("missing", "merge")}
        if stored.get("item"):
            stored["item"] = {
                item: {name: value for name, value in own.items() if name not in replaced}
                for item, own in stored["item"].items()
            }
        if given.get("scale", "ordinal") != "ordinal" and not names_a_file(stored.get("weights")):
            stored.pop("weights", None)
        return stored | dict(given)


def read_study(text: str, source: str, folder: Path | None) -> StudyFile:
    """Paths are relative to `folder`. A study file that lies in none may name no path but its ratings."""
    try:
        stored = {name.replace("-", "_"): value for name, value in tomllib.loads(text).items()}
    except (tomllib.TOMLDecodeError, RecursionError) as error:
        raise InputError("study_not_toml", source=source, detail=error) from None
    version = stored.pop("format", FORMAT)
    if str(version) != str(FORMAT):
        raise InputError("study_format", source=source, found=version, format=FORMAT)
    known = ["files", "format", "item", *SPECS]
    for name in stored:
        if name not in known:
            raise InputError("study_unknown_setting", source=source, typed=name, known=known)
    files = stored.pop("files", [])
    files = [files] if isinstance(files, str) else files
    if not isinstance(files, list) or not files or not all(isinstance(each, str) and each for each in files):
        raise InputError("study_without_files", source=source)
    try:
        parse_options(stored)
    except InputError as error:
        raise InputError("study_slip", option=error.option, source=source, problem=error) from None

    for settings in (stored, *(stored.get("item") or {}).values()):
        for name, value in settings.items():
            if value and (names_a_file(value) if name == "weights" else name in SPECS and SPECS[name].kind == "path"):
                if folder is None:
                    raise InputError("study_names_path", source=source, name=name)
                settings[name] = str(folder / Path(str(value)).expanduser())
    return StudyFile(tuple(str((folder or Path()) / each) for each in files), stored)
