"""What each real host does with a skill: its folders, the grants it acts on, what it reads."""

__all__: list[str] = []
