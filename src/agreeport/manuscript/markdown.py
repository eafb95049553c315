"""A Markdown manuscript. What is inserted sits between two comments, and the first holds its checksum."""

import re
import textwrap

from agreeport.manuscript.contents import PLACEHOLDER, Caption, Contents, checksum, edited
from agreeport.messages.errors import InputError
from agreeport.sources.files import File
from agreeport.writers import Attach, markdown

_CLOSING = "<!-- /agreeport -->"
_OPENING = r"<!--\s*agreeport:\s*(?P<name>[^<>\n]*?)(?: (?P<sum>[0-9a-f]{8}))?\s*-->"
_FOUND = re.compile(
    r"(?P<code>^(?P<fence>```+|~~~+).*?^(?P=fence)|`[^`\n]+`)"
    rf"|{_OPENING}(?:(?P<inside>(?:(?!<!--\s*agreeport:).)*?)<!--\s*/agreeport[^<>]*-->)?"
    r"|<!--.*?-->"
    r"|(?P<maths>(?<!\\)\$(?=\S)[^$\n]*\{\{\s*agreeport[^$\n]*(?<=\S)\$(?!\d))"
    rf"|(?P<placeholder>{PLACEHOLDER.pattern})"
    r"|(?P<caption>^[*_#: ]*(?:Table|Figure)\s[^\n{<]*$)",
    re.DOTALL | re.MULTILINE | re.IGNORECASE,
)


def _name(found: re.Match[str]) -> str | None:
    typed = PLACEHOLDER.fullmatch(found["placeholder"] or "")
    return typed[1].replace("\\_", "_") if typed else found["name"]


def fill_markdown(file: File, contents: Contents, attach: Attach | None) -> bytes:
    # Bytes that are not UTF-8 pass through as they are, so the author's text is untouched.
    text = file.read().decode(errors="surrogateescape")
    line_end = "\r\n" if "\r\n" in text else "\n"
    in_order: list[str | Caption] = []
    changed = []
    for found in _FOUND.finditer(text):
        if (name := _name(found)) is not None:
            in_order.append(name)
            if found["sum"] and found["inside"] is None:
                raise InputError("unclosed_slot", option="into", source=file.name, closing=_CLOSING, name=name)
            if (found["inside"] or "").strip() and checksum(found["inside"]) != found["sum"]:
                changed.append(name)
        elif found["maths"]:
            raise InputError("placeholder_in_formula", source=file.name, formula=found["maths"][:60])
        elif caption := Caption.typed(found["caption"] or ""):
            in_order.append(caption)
    if changed:
        raise edited(file.name, changed)
    contents.prepare(file.name, in_order)
    contents.note_leftovers(_FOUND.sub("", text))

    def filled(found: re.Match[str]) -> str:
        if (name := _name(found)) is None:
            return found[0]
        before = text[text.rfind("\n", 0, found.start()) + 1 : found.start()]
        after = text[found.end() : found.end() + 200].partition("\n")[0]
        if contents.is_part(name) and not (before + after).strip():
            # Under a list item, every line keeps the placeholder's indent.
            inside = f"\n\n{textwrap.indent(markdown.blocks(contents.blocks(name), attach), before)}\n\n{before}"
            lead = ""
        else:
            inside = markdown.inline(contents.runs(name, file.name))
            # A line that starts with a comment would be passed on as raw HTML.
            lead = "&#8203;" * bool(re.fullmatch(r"[\s>*+\-0-9.]*", before))
        return f"{lead}<!-- agreeport:{name} {checksum(inside)} -->{inside}{_CLOSING}".replace("\n", line_end)

    return _FOUND.sub(filled, text).encode(errors="surrogateescape")
