"""Where the shipped templates and examples lie."""

from pathlib import Path


def shipped(folder: str) -> Path:
    """A top-level folder of the project: inside the package in a wheel, at the root in a checkout."""
    package = Path(__file__).parents[1]
    return package / folder if (package / folder).is_dir() else package.parents[1] / folder
