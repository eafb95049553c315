"""Opens a Word manuscript, or says what else the file is."""

import zipfile
from typing import Any

import docx
from docx.opc.constants import CONTENT_TYPE
from docx.opc.oxml import serialize_part_xml

from agreeport.messages.errors import InputError
from agreeport.sources.archives import check_unpacked_size
from agreeport.sources.files import File, damaged
from agreeport.sources.impostors import OLD_CONTAINER, refuse_password
from agreeport.writers.word import saved
from agreeport.writers.word.xml import parse

_NOTES = (CONTENT_TYPE.WML_FOOTNOTES, CONTENT_TYPE.WML_ENDNOTES)
_MARGINS = (CONTENT_TYPE.WML_HEADER, CONTENT_TYPE.WML_FOOTER)


class Package:
    """`stories` has the root of each part with text: the body first, then any notes, headers and footers."""

    def __init__(self, file: File) -> None:
        if file.read(len(OLD_CONTAINER)) == OLD_CONTAINER:
            refuse_password(file.read(), file.name)
            raise InputError("into_old_word", source=file.name)
        with damaged(file, "a Word document"), file.open() as stream:
            _refuse_other_kinds(zipfile.ZipFile(stream), file.name)
            self.document: Any = docx.Document(stream)
            self.stories: dict[Any, Any] = {self.document.part: self.document.element}
            for part in self.document.part.package.iter_parts():
                if part.content_type in (*_NOTES, *_MARGINS):
                    self.stories[part] = parse(part.blob) if part.content_type in _NOTES else part.element

    def to_bytes(self) -> bytes:
        for part, root in self.stories.items():
            if part.content_type in _NOTES:  # python-docx keeps these as bytes
                part._blob = serialize_part_xml(root)
        return saved(self.document.part.package)


def _refuse_other_kinds(archive: zipfile.ZipFile, source: str) -> None:
    check_unpacked_size(archive, source)
    if b"purl.oclc.org/ooxml" in archive.read("_rels/.rels"):
        raise InputError("into_strict", source=source)
    if b"ms-word.document.macroEnabled" in archive.read("[Content_Types].xml"):
        raise InputError("into_macros", source=source)
