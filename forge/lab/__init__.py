"""The course engine. It knows no stage by name, and its interface is the nox sessions."""

__all__: list[str] = []
