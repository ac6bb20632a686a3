import os
import stat
import subprocess
import tempfile
import zipfile

import pytest

from forge.skills import limits, unpack
from forge.skills.report import SourceError
from tests.skills.conftest import codes, read_all, skill_text
from tests.skills.test_files import POSIX


@pytest.fixture(autouse=True)
def scratch(tmp_path, monkeypatch):
    """Unpack under tmp_path, and insist that nothing is left there."""
    folder = tmp_path / "scratch"
    folder.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    yield
    assert list(folder.iterdir()) == []


def make_zip(tmp_path, files, modes=None):
    path = tmp_path / "demo.zip"
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in files.items():
            info = zipfile.ZipInfo(name)
            info.external_attr = (modes or {}).get(name, 0o644) << 16
            archive.writestr(info, data, zipfile.ZIP_DEFLATED)
    return path


@POSIX
@pytest.mark.parametrize("top", ["", "demo/", "demo\\"])
def test_a_zip_from_finder_is_the_same_as_the_folder(tmp_path, top):
    files = {f"{top}SKILL.md": skill_text(), f"{top}run.sh": "", f"{top}._run.sh": ""}
    files["__MACOSX/demo/._SKILL.md"] = ""
    (skill,) = read_all(make_zip(tmp_path, files, {f"{top}run.sh": 0o4777}), strict=True)
    assert skill.report.issues == ()
    assert skill.content.listing.modes == {"SKILL.md": 0o644, "run.sh": 0o755}


@pytest.mark.parametrize("encoding", ["gbk", "utf-8"])
def test_unmarked_chinese_names_are_decoded(tmp_path, encoding):
    name = "文档审阅".encode(encoding)
    path = make_zip(tmp_path, {"Q" * len(name) + "/SKILL.md": skill_text(name="文档审阅")})
    path.write_bytes(path.read_bytes().replace(b"Q" * len(name), name))
    (skill,) = read_all(path, strict=True)
    assert (skill.folder.name, skill.report.issues) == ("文档审阅", ())


@pytest.mark.parametrize(
    ("files", "words"),
    [
        *[({name: ""}, "leads out") for name in ("../x", "a/../../x", "..\\x", "/x", "C:/x")],
        ({"d/" * 40 + "x": ""}, "32 deep"),
        ({"a/b": "", "a\\b": ""}, "twice"),
        ({str(number): "" for number in range(10_000)}, "10,000 files"),
        ({f"{number}{'x' * 60_000}": "" for number in range(150)}, "10,000 files"),
        ({"big": "x" * 2000}, "256 MiB"),
    ],
)
def test_a_bad_zip_is_refused_before_anything_is_written(tmp_path, monkeypatch, files, words):
    monkeypatch.setattr(limits, "TOTAL_BYTES", 1000)
    monkeypatch.setattr(unpack, "_write", lambda *_: pytest.fail("something was written"))
    with pytest.raises(SourceError, match=words):
        read_all(make_zip(tmp_path, {"SKILL.md": skill_text(), **files}))


@POSIX
@pytest.mark.parametrize(("target", "found"), [("SKILL.md", []), ("../..", ["unsafe-file"])])
def test_a_zipped_link_is_judged_as_in_a_folder(tmp_path, target, found):
    path = make_zip(tmp_path, {"SKILL.md": skill_text(), "link": target}, {"link": stat.S_IFLNK})
    assert codes(read_all(path)[0].report) == found


def test_a_cut_off_zip_is_refused(tmp_path):
    path = make_zip(tmp_path, {"SKILL.md": skill_text()})
    path.write_bytes(path.read_bytes()[:-30])
    with pytest.raises(SourceError, match="intact zip"):
        read_all(path)


@pytest.fixture
def repository(make_skill, monkeypatch):
    """Return a repository's URL and the hash of its first commit, which is tagged v1."""
    monkeypatch.setenv("GIT_CONFIG_GLOBAL", os.devnull)
    folder = make_skill(body="First.\n", files={".gitattributes": "SKILL.md export-ignore\n"})

    def git(*words):
        command = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com", *words]
        return subprocess.check_output(command, cwd=folder, encoding="utf-8").strip()

    git("init", "-q", "-b", "main")
    git("add", ".")
    git("commit", "-qm", "First")
    git("tag", "-am", "One", "v1")
    make_skill(body="Second.\n")
    git("commit", "-qam", "Second")
    return folder.as_uri(), git("rev-parse", "HEAD~")


def test_a_git_url_gives_the_commit_that_its_ref_names(repository):
    url, first = repository
    bodies = {"": "Second.\n", "#main": "Second.\n", "#v1": "First.\n", f"#{first}": "First.\n"}
    for ref, body in bodies.items():
        (skill,) = read_all(url + ref, strict=True)
        assert (skill.content.document.body, skill.report.issues) == (body, ())


@pytest.mark.parametrize("ref", ["gone", "--all", "main:other"])
def test_a_bad_ref_is_refused(repository, ref):
    with pytest.raises(SourceError, match="a branch, a tag or a full commit hash"):
        read_all(f"{repository[0]}#{ref}")
