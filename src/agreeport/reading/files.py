"""A file of ratings, on disk or in memory."""

import io
import sys
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import BinaryIO

from agreeport.messages.errors import InputError, did_you_mean


@dataclass(frozen=True)
class File:
    """`name` is for messages. `content` is a path, or the bytes of an upload or of standard input."""

    name: str
    content: Path | bytes

    @classmethod
    def at(cls, path: str | PurePath) -> "File":
        if str(path) == "-":
            return cls("standard input", sys.stdin.buffer.read())
        found = Path(path).expanduser()
        try:
            if found.is_dir():
                raise InputError(f"{path} is a folder. Name the files in it.")
            if not found.exists():
                neighbours = [each.name for each in found.parent.glob("*" + found.suffix[:8])][:500]
                raise InputError(f"There is no file {path}. {did_you_mean(found.name, neighbours)}".strip())
            # A pipe can be read only once.
            return cls(str(path), found if found.is_file() else found.read_bytes())
        except (OSError, ValueError) as error:
            if isinstance(error, InputError):
                raise
            raise InputError(f"{str(path)[:200]} cannot be read: {getattr(error, 'strerror', error)}.") from None

    @property
    def suffix(self) -> str:
        return PurePath(self.name).suffix.lower()

    @property
    def stem(self) -> str:
        return PurePath(self.name).stem

    @property
    def size(self) -> int:
        return len(self.content) if isinstance(self.content, bytes) else self.content.stat().st_size

    def open(self) -> BinaryIO:
        if isinstance(self.content, bytes):
            return io.BytesIO(self.content)
        try:
            return self.content.open("rb")
        except OSError as error:
            raise InputError(f"{self.name} cannot be read: {error.strerror}. Close it in other programs.") from None

    def read(self, most: int = -1) -> bytes:
        with self.open() as stream:
            return stream.read(most)

    def text(self) -> str:
        return decode(self.read(), self.name)[0]


def decode(raw: bytes, name: str) -> tuple[str, str]:
    """The text and its encoding."""
    from charset_normalizer import from_bytes

    found = from_bytes(raw, cp_isolation=["utf_8", "utf_16", "utf_16_le", "utf_32", "cp1252"], threshold=9).best()
    if found is None:
        raise InputError(f"{name} is not text in a known encoding. Save it as CSV UTF-8, or as a workbook.")
    return str(found), found.encoding
