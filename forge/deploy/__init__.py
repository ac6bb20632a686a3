"""Decide what putting a skill on each host would write, carry over and lose."""

__all__: list[str] = []
