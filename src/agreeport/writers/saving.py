"""Writes files whole or not at all, and never over an input."""

import errno
import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from agreeport.messages.errors import InputError


def check_target(path: Path, inputs: Iterable[str] = ()) -> None:
    if not path.parent.is_dir():
        raise InputError("no_folder", path=path, folder=path.parent)
    if path.is_dir():
        raise InputError("output_is_folder", path=path)
    if path.exists() and any(Path(each).exists() and path.samefile(each) for each in inputs):
        raise InputError("output_is_input", path=path)


def save_all(files: Mapping[Path, bytes], inputs: Iterable[str] = ()) -> None:
    """No file is replaced until every one has been written in full beside it."""
    inputs = list(inputs)
    for path in files:
        check_target(path, inputs)
    staged: dict[Path, Path] = {}
    try:
        for path, content in files.items():
            target = path.resolve()
            staged[path] = target.with_name(f".agreeport-{os.urandom(6).hex()}.tmp")
            _stage(staged[path], target, content)
        for path, temporary in staged.items():
            temporary.replace(path.resolve())
    except OSError as error:
        locked = "If it is open in Word, close it and try again." if isinstance(error, PermissionError) else ""
        advice = "Free some space and try again." if error.errno == errno.ENOSPC else locked
        raise type(error)(f"{path} was not written: {error.strerror}. {advice}".strip()) from None
    finally:
        for temporary in staged.values():
            with suppress(OSError):
                temporary.unlink(missing_ok=True)


def _stage(temporary: Path, target: Path, content: bytes) -> None:
    with temporary.open("xb") as stream:
        if target.exists():
            target.open("ab").close()  # fails now, before anything is replaced, if the file is locked or read-only
            temporary.chmod(target.stat().st_mode)
        stream.write(content)
        stream.flush()
        os.fsync(stream.fileno())
