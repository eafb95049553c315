"""A Word manuscript. Only the content of our own controls changes."""

import copy
import re
import zipfile
from collections.abc import Iterator
from functools import cache
from itertools import count
from typing import Any

import docx
from docx.opc.constants import CONTENT_TYPE
from docx.opc.oxml import serialize_part_xml
from docx.oxml.ns import qn

from agreeport.document.layout import lay_out
from agreeport.document.model import Paragraph, Table
from agreeport.manuscript.contents import Caption, Contents, edited
from agreeport.manuscript.hosting import Hosting
from agreeport.manuscript.slots import (
    END,
    ID,
    SDT,
    START,
    P,
    R,
    Slot,
    T,
    find_slots,
    fingerprint,
    name_code,
    own_text,
    unmarked_text,
)
from agreeport.messages.errors import InputError
from agreeport.sources.archives import check_unpacked_size
from agreeport.sources.files import File, damaged
from agreeport.writers.word import saved
from agreeport.writers.word.body import BodyWriter, bookmark_name
from agreeport.writers.word.xml import parse, parse_all

_SEQUENCE = re.compile(r"\s*SEQ\s+(Table|Figure)\b(?!.*\\c)", re.IGNORECASE)
_BREAKS = (qn("w:br"), qn("w:tab"))
_OPENING = (qn("w:commentRangeStart"), START)
_CLOSING = (qn("w:commentRangeEnd"), END, qn("w:commentReference"))
_NOTES = (CONTENT_TYPE.WML_FOOTNOTES, CONTENT_TYPE.WML_ENDNOTES)
_MARGINS = (CONTENT_TYPE.WML_HEADER, CONTENT_TYPE.WML_FOOTER)


def fill_word(file: File, contents: Contents) -> bytes:
    with damaged(file, "a Word document"), file.open() as stream:
        check_unpacked_size(zipfile.ZipFile(stream), file.name)
        document = docx.Document(stream)
        others = [part for part in document.part.package.iter_parts() if part.content_type in (*_NOTES, *_MARGINS)]
        stories = {document.part: document.element} | {
            part: parse(part.blob) if part.content_type in _NOTES else part.element for part in others
        }
    names = cache(lambda: {name_code(name): name for name in reversed(list(contents.every_name()))})

    def name_of(code: str, control: Any) -> str:
        if code not in names():
            words = "".join(text.text or "" for text in control.iter(T))[:60]
            raise InputError("slot_gone", option="into", source=file.name, words=words)
        return names()[code]

    slots = {part: find_slots(root, name_of, contents.is_part) for part, root in stories.items()}
    every = [slot for found in slots.values() for slot in found]
    if changed := [slot.name for slot in every if slot.written not in (None, fingerprint(slot.content))]:
        raise edited(file.name, changed)
    in_order = list(_slots_and_captions(document.element, slots[document.part]))
    contents.prepare(file.name, [*in_order, *(slot.name for part in others for slot in slots[part])])

    # Word cannot count typed captions, so after one our numbers must be fixed.
    typed = any(isinstance(each, Caption) and not each.automatic for each in in_order)
    used = (
        each.get(ID) or each.get("id") or "" for root in stories.values() for each in root.iter(START, qn("wp:docPr"))
    )
    ids = count(max((int(each) for each in used if each.isdecimal() and len(each) < 10), default=0) + 1)
    hosting = Hosting(document)
    for part, found in slots.items():
        for slot in found:
            host, page = hosting.host(slot, typed or contents.starts_late)
            _refill(
                slot, BodyWriter(part, page, contents.placed, host, ids), contents, file.name, part is document.part
            )
            slot.mark(ids)
        if found and part.content_type in _NOTES:
            part._blob = serialize_part_xml(stories[part])
    for text in unmarked_text(document.element) if any(slot.written for slot in every) else ():
        contents.messages.append(
            f"Not refreshed: '{text[:50]}...' has no marker. If agreeport wrote it, replace it by its placeholder."
        )
    paragraphs = (paragraph for root in stories.values() for paragraph in root.iter(P))
    contents.note_leftovers(" ".join("".join(text.text or "" for text in own_text(each)) for each in paragraphs))
    return saved(document.part.package)


def _slots_and_captions(root: Any, slots: list[Slot]) -> Iterator[str | Caption]:
    names = {slot.control: slot.name for slot in slots}
    for element in root.iter(SDT, P):
        if element in names:
            yield names[element]
        elif element.tag == P and names.keys().isdisjoint(element.iterancestors(SDT)):
            text = "".join(
                each.text or "\n" * (each.tag != T) for each in element.iter(T, *_BREAKS) if each.getparent().tag == R
            )
            codes = ["".join(each.text or "" for each in element.iter(qn("w:instrText")))]
            codes += [each.get(qn("w:instr"), "") for each in element.iter(qn("w:fldSimple"))]
            if field := next(filter(None, map(_SEQUENCE.search, codes)), None):
                shown = re.search("[0-9]{1,3}", text)
                yield Caption(field[1].title(), int(shown[0]) if shown else 0, automatic=True)
            elif caption := Caption.typed(text):
                yield caption


def _refill(slot: Slot, writer: BodyWriter, contents: Contents, source: str, in_body: bool) -> None:
    old = list(slot.content)
    if slot.inline or not in_body:
        runs = contents.runs(slot.name, source)
        new = parse_all(writer.runs(runs)) if slot.inline else writer.block(Paragraph(runs), None)
    else:
        new = []
        for block in contents.blocks(slot.name) or [Paragraph(())]:
            layout = lay_out(block, writer.page, writer.host.text_width) if isinstance(block, Table) else None
            new += writer.block(block, layout)
    slot.content[:] = new
    _keep_anchors(old, slot, {bookmark_name(each) for each in contents.display_ids})
    _keep_breaks(old, slot)
    _drop_relationships(old, writer.part)


def _keep_anchors(old: list[Any], slot: Slot, ours: set[str]) -> None:
    """The author's comments and bookmarks on the old text move to the new paragraph in the same place."""
    before = [paragraph for each in old for paragraph in each.iter(P)]
    after = list(slot.content.iter(P))
    anchors = [anchor for each in old for anchor in each.iter(*_OPENING, *_CLOSING)]
    own = {anchor.get(ID) for anchor in anchors if anchor.get(qn("w:name")) in ours}
    for anchor in anchors:
        if anchor.tag in (START, END) and anchor.get(ID) in own:
            continue
        paragraph = next((each for each in anchor.iterancestors(P) if each in before), None)
        home = (
            after[min(before.index(paragraph) if paragraph is not None else 0, len(after) - 1)]
            if after
            else slot.content
        )
        if anchor.tag == qn("w:commentReference"):
            run = copy.deepcopy(anchor.getparent())
            run[:] = [child for child in run if child.tag in (qn("w:rPr"), anchor.tag)]
            home.append(run)
        elif anchor.tag in _OPENING:
            home.insert(len(home.findall(qn("w:pPr"))), copy.deepcopy(anchor))
        else:
            home.append(copy.deepcopy(anchor))


def _keep_breaks(old: list[Any], slot: Slot) -> None:
    """A page break, picture or section end in the placeholder's paragraph stays, in a paragraph of its own."""
    for paragraph in (each for each in old if each.tag == P):
        kinds = (qn("w:br"), *((qn("w:drawing"), qn("w:footnoteReference")) if slot.written is None else ()))
        seen_text = False
        for run in paragraph.iter(R):
            if kept := [child for child in run if child.tag in kinds]:
                holder = parse_all("<w:p><w:r/></w:p>")[0]
                holder[0].extend(kept)
                (slot.control.addnext if seen_text else slot.control.addprevious)(holder)
            seen_text = seen_text or run.find(T) is not None
        if (section := paragraph.find(f"{qn('w:pPr')}/{qn('w:sectPr')}")) is not None:
            holder = parse_all("<w:p><w:pPr/></w:p>")[0]
            holder[0].append(section)
            slot.control.addnext(holder)


def _drop_relationships(old: list[Any], part: Any) -> None:
    """Otherwise each refresh would leave the last run's figures in the file."""
    attributes = (qn("r:embed"), qn("r:id"))

    def named(root: Any) -> set[str]:
        return {value for each in root.iter() for name in attributes if (value := each.get(name))}

    if (stale := set().union(*map(named, old))) and hasattr(part, "element"):
        for relationship in stale - named(part.element):
            part.rels.pop(relationship, None)
