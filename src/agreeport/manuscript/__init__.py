"""Fills the placeholders of an author's manuscript, and refreshes what an earlier run put there."""

from agreeport.manuscript.contents import Contents
from agreeport.messages.errors import InputError
from agreeport.sources.files import File
from agreeport.writers import Attach


def fill(path: str, format: str, contents: Contents, attach: Attach | None) -> bytes:
    file = File.at(path)
    if (file.suffix == ".docx") != (format == "docx"):
        raise InputError("into_format", option="into", source=file.name, ending=file.suffix)
    if format == "docx":
        from agreeport.manuscript.word import fill_word

        return fill_word(file, contents)
    from agreeport.manuscript.markdown import fill_markdown

    return fill_markdown(file, contents, attach)
