from tests.deploy.conftest import make_skill, plan

__all__ = ["make_skill", "plan"]
