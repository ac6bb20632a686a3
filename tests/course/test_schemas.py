from tests.checkout import ROOT
from tools.schemas import schema_files


def test_published_schemas_are_those_of_the_models():
    files = (ROOT / "docs/schemas").iterdir()
    published = {path.name: path.read_text(encoding="utf-8") for path in files}
    assert published == schema_files(), "run: nox -s schemas"
