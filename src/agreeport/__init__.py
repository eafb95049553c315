"""From a ratings file to a finished APA 7 report of interrater agreement."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from agreeport.errors import InputError
from agreeport.version import VERSION as __version__

if TYPE_CHECKING:
    from agreeport.api import analyze, disagreements, plan, report
    from agreeport.consensus import Disagreements
    from agreeport.reports import Plan, Report
    from agreeport.summary import Estimate, Item, Summary

__all__ = [
    "Disagreements",
    "Estimate",
    "InputError",
    "Item",
    "Plan",
    "Report",
    "Summary",
    "__version__",
    "analyze",
    "disagreements",
    "plan",
    "report",
]
_HOMES = {"Disagreements": "consensus", "Plan": "reports", "Report": "reports"}
_HOMES |= dict.fromkeys(("Estimate", "Item", "Summary"), "summary")


def __getattr__(name: str) -> Any:
    """Loads on first use, so that `agreeport --help` need not import NumPy."""
    if name not in __all__:
        raise AttributeError(f"module 'agreeport' has no attribute '{name}'")
    globals()[name] = getattr(import_module(f"agreeport.{_HOMES.get(name, 'api')}"), name)
    return globals()[name]


def __dir__() -> list[str]:
    return __all__
