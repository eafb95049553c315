"""SPSS and Stata, which declare labels for their codes, and more."""

from collections import Counter
from typing import Any

import numpy as np
import pyreadstat

from agreeport.core.text import cell_text, clean
from agreeport.sources.columns import Column, Declared
from agreeport.sources.files import File, damaged
from agreeport.sources.grid import Grid
from agreeport.study.model import Dialect

_SCALES = {"nominal": "nominal", "ordinal": "ordinal", "scale": "interval"}


def read(file: File, _: Dialect) -> list[Grid]:
    is_stata = file.suffix == ".dta" or file.read(1) == b"<"
    with damaged(file, "a Stata file" if is_stata else "an SPSS file"), file.open() as stream:
        reader = pyreadstat.read_dta if is_stata else pyreadstat.read_sav
        data, meta = reader(stream, output_format="dict", user_missing=not is_stata)
        columns = [_column(name or "", list(cells), meta) for name, cells in data.items()]
    return [Grid.named(file.name, file.stem, columns)]


def _column(name: str, cells: list[Any], meta: Any) -> Column:
    declared = Declared(
        scale=_SCALES.get(meta.variable_measure.get(name)),
        missing=tuple((each["lo"], each["hi"]) for each in meta.missing_ranges.get(name, [])),
    )
    labels = _labels(meta.variable_value_labels.get(name, {}), declared)
    is_single = meta.readstat_variable_types.get(name) == "float"

    def text(code: Any) -> str:
        if code is None or declared.is_missing(code):
            return ""
        # Widened directly, a 32-bit 0.1 would become 0.10000000149.
        return labels.get(code) or cell_text(float(str(np.float32(code))) if is_single else code)

    texts = {code: text(code) for code in set(cells)}
    codes = {label: float(code) for code, label in labels.items() if not isinstance(code, str)}
    return Column.of(clean(name), [texts[code] for code in cells], declared._replace(codes=codes))


def _labels(written: dict[Any, str], declared: Declared) -> dict[Any, str]:
    labels = {code: clean(label) for code, label in written.items() if clean(label) and not declared.is_missing(code)}
    uses = Counter(labels.values())
    # Two codes with one label are still two categories.
    return {code: label if uses[label] == 1 else f"{cell_text(code)}={label}" for code, label in labels.items()}
