import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from forge.skills.frontmatter import read_document
from forge.skills.render import is_plain, render_document
from tests.skills.test_frontmatter import SEEDED, TEXT, VALUES


def without_tools(text):
    document = read_document(text)
    fields = {key: value for key, value in document.fields.items() if key != "allowed-tools"}
    return render_document(document, fields)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "entry",
    [
        "allowed-tools: Bash\n",
        "'allowed-tools':\n  - Bash\n  - Read\n",
        "allowed-tools: [\n  Bash,\n]\n",
        "allowed-tools: >\n  Bash\n  Read\n",
        "allowed-tools: Read\nallowed-tools: Bash\n",
        "<<: {allowed-tools: Bash}\n",
    ],
)
def test_only_the_dropped_key_changes(entry, newline):
    around = "---\n# 说明\nz:   'x'  # why\n{}# next\na: [1,   2]\n---\n\nBody --- 文\n"
    saved = around.format(entry).replace("\n", newline)
    assert without_tools(saved) == around.format("").replace("\n", newline)


@pytest.mark.parametrize(
    ("written", "rendered"),
    [
        ("allowed-tools: &t Bash\n# kept\nb: *t\n", '# kept\nb: "Bash"\n'),
        ("{a: b, allowed-tools: Bash}\n", 'a: "b"\n'),
        ('a: "b\nc: d"\n# kept\n', 'a: "b c: d"\n# kept\n'),
        ("a: [b,\nc]\nd: ># e\n  f\n", 'a: ["b", "c"]\nd: "f\\n"\n'),
        ("a:\n  b: 1\n  b: 2\nc: !!str\td\n", 'a:\n  b: 2\nc: "d"\n'),
        ("  a: b\n  c: d\n", 'a: "b"\nc: "d"\n'),
        ("a: Use when: due\n", 'a: "Use when: due"\n'),
        ("a: 文 --- c # d\n# --- e\nf: g\n", 'a: "文 --\\u002d c" # d\n# === e\nf: g\n'),
        ("a: |\n  ---\n\nb: c\n", 'a: "--\\u002d\\n"\n\nb: c\n'),
    ],
)
def test_awkward_layouts_are_rendered_plainly(written, rendered):
    assert without_tools(f"\ufeff\n---\n{written}---\n") == f"---\n{rendered}---\n"


@pytest.mark.parametrize(
    ("written", "expected"),
    [
        ('a: b\nmetadata:\n  c: d\n  e: "f"\ng: h\n', True),
        ("metadata:\n  c: d\n  c: e\n", False),
        ("metadata:\n  c: d\nmetadata:\n  e: f\n", False),
        ("metadata: b\nmetadata:\n  c: d\n", False),
        ("metadata:\n  c: d\nmetadata: b\n", False),
    ],
)
def test_a_repeated_key_is_not_plain_inside_metadata_or_beside_it(written, expected):
    assert is_plain(read_document(f"---\n{written}---\n").frontmatter) is expected


DASHED = st.tuples(TEXT, TEXT).map("---".join)


@SEEDED
@given(
    st.dictionaries(st.just("allowed-tools") | TEXT | DASHED, VALUES | DASHED, max_size=4),
    st.sampled_from([True, False, None]),
    st.sampled_from([None, '"', "|", ">"]),
    TEXT,
)
def test_a_host_that_stops_at_any_three_dashes_reads_every_other_key(fields, flow, style, body):
    fields = {"name": "x"} | fields
    source = {key: value for key, value in fields.items() if not style or isinstance(value, str)}
    written = yaml.safe_dump(source, default_flow_style=flow, default_style=style, width=20)
    rendered = without_tools(f"---\n{written}---\n{body}")
    _, frontmatter, rest = rendered.split("---", 2)
    source.pop("allowed-tools", None)
    assert yaml.safe_load(frontmatter) == source
    assert rest == f"\n{body}"
    assert without_tools(rendered) == rendered
    assert is_plain(read_document(rendered).frontmatter)
