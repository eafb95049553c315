"""What the headers call a rater and a case, to offer in a new study file."""

from agreeport.core.text import words
from agreeport.detect.vocabulary import HEADERS
from agreeport.study.model import Layout

_NO_NOUNS = {"pid", "pp", "ppt", "sub", "subj", "item", "filename", "user", "username"}


def nouns_in(layout: Layout) -> dict[str, str]:
    """Such as clinician in `clinician_a`."""
    settings = layout.settings()
    raters = [set(words(name)) for name in settings.get("raters", ())] or [set()]
    of_raters = set.intersection(*raters) | set(words(settings.get("rater_column") or ""))
    of_cases = {word for name in settings.get("case", ())[-1:] for word in words(name)}
    found = {"rater_noun": of_raters & HEADERS["rater"], "case_noun": of_cases & HEADERS["case"]}
    return {name: min(nouns - _NO_NOUNS) for name, nouns in found.items() if nouns - _NO_NOUNS}
