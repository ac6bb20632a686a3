"""The course engine. It knows no stage by name, and its interface is the nox sessions."""
