"""Keeps torch.compile's caches on disk from serving code that was compiled by other rules."""

from typing import Any


def salt(inductor_config: Any, name: str, value: str) -> None:
    """This setting is part of every key. It is replaced, since a change in place goes unseen."""
    salts = inductor_config.unsafe_marked_cacheable_functions
    inductor_config.unsafe_marked_cacheable_functions = salts | {f"torch_ext.{name}": value}
