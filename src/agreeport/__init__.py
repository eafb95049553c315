"""From a ratings file to a finished APA 7 report of interrater agreement."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from agreeport.version import VERSION as __version__

if TYPE_CHECKING:
    from agreeport.analysis.summary import Estimate, Item, Summary
    from agreeport.api.disagreements import Disagreements
    from agreeport.api.functions import analyze, disagreements, plan, report
    from agreeport.api.reports import Plan, Report
    from agreeport.messages.errors import InputError
    from agreeport.messages.questions import Question

__all__ = [
    "Disagreements",
    "Estimate",
    "InputError",
    "Item",
    "Plan",
    "Question",
    "Report",
    "Summary",
    "__version__",
    "analyze",
    "disagreements",
    "plan",
    "report",
]
_HOMES = {"Disagreements": "api.disagreements", "Plan": "api.reports", "Report": "api.reports"}
_HOMES |= {"InputError": "messages.errors", "Question": "messages.questions"}
_HOMES |= dict.fromkeys(("Estimate", "Item", "Summary"), "analysis.summary")


def __getattr__(name: str) -> Any:
    """Loads on first use, so that `agreeport --help` need not import NumPy."""
    if name not in __all__:
        raise AttributeError(f"module 'agreeport' has no attribute '{name}'")
    globals()[name] = getattr(import_module(f"agreeport.{_HOMES.get(name, 'api.functions')}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
