"""What was read or assumed, as a code with its facts. templates/notices.txt.j2 has the words."""

from typing import Any

Notice = dict[str, Any]


def notice(code: str, **facts: Any) -> Notice:
    return {"code": code, **facts}


def shareable(found: Notice) -> Notice:
    """The notice without identifiers, or any cell that is long enough to be a remark about someone."""
    kept = {name: value for name, value in found.items() if name != "cases"}
    if "codes" in kept:
        kept["codes"] = [code for code in kept["codes"] if _is_code(code)]
    if "spellings" in kept:
        kept["spellings"] = [group for group in kept["spellings"] if all(map(_is_code, group))]
    return kept


def _is_code(text: str) -> bool:
    return len(text) <= 16 and len(text.split()) <= 2
