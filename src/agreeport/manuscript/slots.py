"""Finds the slots of a Word manuscript, each as a tagged content control.

The tag holds the slot's name and the checksum of what was put in. A hidden bookmark over the content
holds the same, because LibreOffice drops the tag when it saves.
"""

import copy
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from html import escape
from typing import Any

from docx.oxml.ns import qn

from agreeport.manuscript.contents import PLACEHOLDER, checksum
from agreeport.writers.word.xml import parse_all

P, R, T, SDT, CONTENT, VAL, ID = map(qn, ("w:p", "w:r", "w:t", "w:sdt", "w:sdtContent", "w:val", "w:id"))
START, END = qn("w:bookmarkStart"), qn("w:bookmarkEnd")
_TAG = re.compile(r"agreeport:(.*):([0-9a-f]{8})")
_INNER_TAG = "agreeport"
_BOOKMARK = re.compile(r"_agreeport_([bi])[0-9]+_([0-9a-f]{8})_([0-9a-f]{8})")
_LONGEST_NAME = 45  # Word allows a tag 64 characters
# Signs of the author's hand that have no text of their own.
_MARKS = frozenset(map(qn, ("w:del", "w:drawing", "w:footnoteReference", "w:endnoteReference", "w:object", "m:oMath")))


@dataclass
class Slot:
    """`written` is the checksum of what was put in; None for a placeholder."""

    control: Any
    name: str
    written: str | None
    inline: bool

    @property
    def content(self) -> Any:
        return self.control.find(CONTENT)

    def mark(self, ids: Iterator[int]) -> None:
        """Record what the control now holds."""
        written, own = fingerprint(self.content), name_code(self.name)

        def bookmark() -> list[Any]:
            number = next(ids)
            name = f"_agreeport_{'i' if self.inline else 'b'}{number}_{own}_{written}"
            return parse_all(f'<w:bookmarkStart w:id="{number}" w:name="{name}"/><w:bookmarkEnd w:id="{number}"/>')

        tag = f"agreeport:{self.name if len(self.name) <= _LONGEST_NAME else '#' + own}:{written}"
        alias = escape(f"agreeport {self.name[:50]}")
        properties = f'<w:alias w:val="{alias}"/><w:tag w:val="{escape(tag)}"/><w:id w:val="{next(ids)}"/>'
        self.control[:] = [*parse_all(f"<w:sdtPr>{properties}</w:sdtPr>"), self.content]
        start, end = bookmark()
        if self.inline:
            self.control.addprevious(start)
            self.control.addnext(end)
            return
        first, last = self.content[0], self.content[-1]
        if first.find(R) is not None:
            # LibreOffice strips the formatting from a block control's first paragraph, unless that has its own.
            inner = _wrap([child for child in first if child.tag != qn("w:pPr")])
            inner.insert(0, parse_all(f'<w:sdtPr><w:tag w:val="{_INNER_TAG}"/></w:sdtPr>')[0])
        # LibreOffice can lose a bookmark that starts at either end of that paragraph, but not both.
        second_start, second_end = bookmark()
        first.insert(len(first.findall(qn("w:pPr"))), start)
        first.append(second_start)
        last.extend([second_end, end])


def name_code(name: str) -> str:
    return checksum(name.casefold())


def fingerprint(element: Any) -> str:
    """The checksum of the text, less the numbers of tables and figures, which Word may update."""
    pieces: list[str] = []
    fields: list[str] = []
    for each in element.iter():
        if each.tag == qn("w:fldChar"):
            kind = each.get(qn("w:fldCharType"))
            pieces.append("{" * (kind == "begin" and not fields))
            fields = [*fields, ""] if kind == "begin" else fields[:-1] if kind == "end" else fields
        elif each.tag == qn("w:instrText") and fields:
            fields[-1] += each.text or ""
        elif each.tag == T:
            simple = [field.get(qn("w:instr")) for field in each.iterancestors(qn("w:fldSimple"))]
            if not any(code.split()[:1] in (["SEQ"], ["REF"]) for code in (*fields, *simple)):
                pieces.append(each.text or "")
        elif each.tag == qn("w:fldSimple"):
            pieces.append("{")
        elif each.tag in _MARKS:
            pieces.append(each.tag)
    return checksum("".join(pieces))


def own_text(paragraph: Any) -> list[Any]:
    """A paragraph's text elements, without those of a text box in it."""
    return [text for text in paragraph.iter(T) if next(text.iterancestors(P)) is paragraph]


def _tag_text(control: Any) -> str:
    tag = control.find(f"{qn('w:sdtPr')}/{qn('w:tag')}")
    return "" if tag is None else str(tag.get(VAL, ""))


def _tag_of(control: Any) -> re.Match[str] | None:
    return _TAG.fullmatch(_tag_text(control))


def _wrap(elements: list[Any]) -> Any:
    (control,) = parse_all("<w:sdt><w:sdtContent/></w:sdt>")
    elements[0].addprevious(control)
    control[0].extend(elements)
    return control


def _unwrap(control: Any) -> None:
    for child in list(control.find(CONTENT)):
        control.addprevious(child)
    control.getparent().remove(control)


def find_slots(root: Any, name_of: Callable[[str, Any], str], is_part: Callable[[str], bool]) -> list[Slot]:
    """`name_of` gives the name that has a code, and is shown the slot in case there is none."""
    slots = list(_from_bookmarks(root, name_of))
    for control in list(root.iter(SDT)):
        if (tag := _tag_of(control)) and control.find(CONTENT) is not None:
            name = name_of(tag[1][1:], control) if tag[1].startswith("#") else tag[1]
            slots.append(Slot(control, name, tag[2], control.find(f"{CONTENT}//{P}") is None))
    taken = {slot.control for slot in slots}
    for paragraph in list(root.iter(P)):
        if taken.isdisjoint(paragraph.iterancestors(SDT)):
            slots += _from_placeholders(paragraph, is_part, taken)
    return slots


def unmarked_text(root: Any) -> list[str]:
    """The text of controls that have lost their tag and lie in no slot. It may once have been ours."""
    lost = (c for c in root.iter(SDT) if not len(c[0]) and not any(map(_tag_of, c.iterancestors(SDT))))
    return [text for control in lost if (text := "".join(each.text or "" for each in control.iter(T)))]


def _from_bookmarks(root: Any, name_of: Callable[[str, Any], str]) -> Iterator[Slot]:
    """Remove our bookmarks, and rebuild the control of each one that has lost it."""
    rebuilt: set[Any] = set()
    ends = {end.get(ID): end for end in root.iter(END)}
    for start in list(root.iter(START)):
        found, end = _BOOKMARK.fullmatch(start.get(qn("w:name"), "")), ends.get(start.get(ID))
        if not found:
            continue
        if end is None:  # LibreOffice sometimes writes a start twice
            start.getparent().remove(start)
            continue
        inline = found[1] == "i"
        near = (start.getnext(), *start.iterancestors(SDT))
        whole = any(
            c in rebuilt or (c.tag == SDT and _tag_of(c) and fingerprint(c) == found[3]) for c in near if c is not None
        )
        elements = [] if whole else _between(start, end, inline)
        for marker in (start, end):
            marker.getparent().remove(marker)
        elements = [each for each in elements if each not in (start, end)]
        text = "".join(piece.text or "" for each in elements for piece in each.iter(T))
        if elements and not PLACEHOLDER.fullmatch(text.strip()):  # else the author has put the placeholder back
            for inner in [c for each in elements for c in each.iter(SDT) if _tag_of(c)]:
                inner.remove(inner.find(qn("w:sdtPr")))
            rebuilt.add(control := _wrap(elements))
            yield Slot(control, name_of(found[2], control), found[3], inline)


def _between(start: Any, end: Any, inline: bool) -> list[Any]:
    """The sibling elements from one marker to the other; whole paragraphs, unless `inline`."""
    for marker in (start, end):
        for control in list(marker.iterancestors(SDT))[: 1 if inline else 2]:
            theirs = not _tag_text(control).startswith(_INNER_TAG) and bool(_tag_text(control))
            if not theirs and (not inline or control.find(f"{CONTENT}//{P}") is None):
                _unwrap(control)
    chains = [[marker, *marker.iterancestors()] for marker in (start, end)]
    parent = next(each for each in chains[0] if each in chains[1])
    if not inline and parent.tag == P:
        return [parent]
    first, last = (chain[chain.index(parent) - 1] for chain in chains)
    elements = parent[parent.index(first) : parent.index(last) + 1]
    if not inline and last.tag == P and not any(each.find(T) is not None for each in end.itersiblings(preceding=True)):
        elements = elements[:-1]  # the bookmark's end slid to the start of the next paragraph
    return list(elements) if any(next(each.iter(T), None) is not None for each in elements) else []


def _from_placeholders(paragraph: Any, is_part: Callable[[str], bool], taken: set[Any]) -> Iterator[Slot]:
    def texts() -> list[Any]:
        return [text for text in own_text(paragraph) if taken.isdisjoint(text.iterancestors(SDT))]

    whole = "".join(text.text or "" for text in texts())
    alone = len(texts()) == len(own_text(paragraph)) and PLACEHOLDER.fullmatch(whole.strip())
    if alone and is_part(alone[1]) and next(paragraph.iter(qn("m:oMath"), qn("w:del"), qn("w:object")), None) is None:
        yield Slot(_wrap([paragraph]), alone[1], None, False)
        return
    for found in reversed(list(PLACEHOLDER.finditer(whole))):
        for offset in (found.end(), found.start()):
            _split_run(texts(), offset)
        runs, position = [], 0
        for text in texts():
            if found.start() <= position < found.end() and text.text:
                runs.append(text.getparent())
            position += len(text.text or "")
        control = _wrap(list(dict.fromkeys(runs)))
        taken.add(control)
        yield Slot(control, found[1], None, True)


def _split_run(texts: list[Any], offset: int) -> None:
    """Make the character at `offset` start a run, with nothing but text on the placeholder's side."""
    position = 0
    for text in texts:
        content, run = text.text or "", text.getparent()
        cut, position = offset - position, position + len(content)
        siblings = [child for child in run if child.tag != qn("w:rPr")]
        if (
            not 0 <= cut <= len(content)
            or (cut == 0 and text is siblings[0])
            or (cut == len(content) and text is siblings[-1])
        ):
            continue
        place, twin = run.index(text), copy.deepcopy(run)
        run[place + 1 :] = []
        text.text, twin[place].text = content[:cut], content[cut:]
        for piece in (text, twin[place]):
            piece.set(qn("xml:space"), "preserve")
        twin[:] = [child for i, child in enumerate(twin) if i >= place or child.tag == qn("w:rPr")]
        run.addnext(twin)
        return
