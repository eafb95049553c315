"""One module for each format. Each has `write(document, attach)`, and draws what the Document holds."""

from collections.abc import Callable
from importlib import import_module

from agreeport.document.model import Document

# Stores a figure's file beside the output, given its ending and content, and returns its name.
Attach = Callable[[str, bytes], str]

FORMATS = {
    "text": "text",
    "md": "markdown",
    "docx": "word",
    "html": "html",
    "tex": "latex",
    "pdf": "pdf",
    "bib": "bibtex",
}


def write(document: Document, format: str, attach: Attach | None = None) -> bytes:
    written: bytes | str = import_module(f"{__name__}.{FORMATS[format]}").write(document, attach)
    return written.encode() if isinstance(written, str) else written
