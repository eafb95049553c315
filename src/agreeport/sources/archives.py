"""The limit on zip archives, which workbooks and Word documents both are."""

import zipfile

from agreeport.core import limits


def check_unpacked_size(archive: zipfile.ZipFile, name: str) -> None:
    unpacked = sum(entry.file_size for entry in archive.infolist())
    limits.enforce(unpacked / 2**20, limits.UNPACKED_BYTES // 2**20, "too_large_unpacked", source=name)
