"""Run the real host programs against a scripted model, and see what they do with a skill."""

__all__: list[str] = []
