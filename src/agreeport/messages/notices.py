"""What was read or assumed, as a code with its facts. templates/notices.toml has the words."""

from typing import Any

Notice = dict[str, Any]


def notice(code: str, **facts: Any) -> Notice:
    return {"code": code, **facts}
