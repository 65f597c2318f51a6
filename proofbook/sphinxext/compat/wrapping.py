"""How a method with no hook is wrapped, once."""

from __future__ import annotations

import functools
from collections.abc import Callable
from typing import Any


def wrap_method(owner: object, name: str, wrapper: Callable[..., Any]) -> None:
    """`wrapper` is called in the method's place, with the method and then its arguments."""
    method = getattr(owner, name)
    if getattr(method, "proofbook_wrapper", None) is wrapper:
        return

    @functools.wraps(method)
    def wrapped(*arguments: Any, **options: Any) -> Any:
        return wrapper(method, *arguments, **options)

    vars(wrapped)["proofbook_wrapper"] = wrapper
    setattr(owner, name, wrapped)
