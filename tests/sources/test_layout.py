import json
import shutil

import pytest
from support.notebooks import annotation, entry, jsonl, sha256

import labsite


@pytest.fixture
def project(sandbox):
    sandbox.file("../project.json", '{"id": "study", "name": "The study"}')
    sandbox.file("a.csv", "1")
    sandbox.session("s", entry("a", artifacts=["a.csv"]))
    sandbox.chat(
        "s", {"type": "session_info", "name": "Old"}, {"type": "session_info", "name": "New"}
    )
    return sandbox


@pytest.mark.parametrize("inner", [".", "..", ".kady", ".kady/notebook", ".kady/notebook/s.jsonl"])
def test_every_way_into_a_sandbox_gives_the_same_notebook(project, inner):
    notebook = labsite.load(project.path / inner)
    assert (notebook.name, notebook.sessions[0].title, notebook.problems) == (
        "The study",
        "New",
        (),
    )


def test_a_copied_notebook_folder_is_a_source(project, tmp_path):
    shutil.copytree(project.notebook, tmp_path / "copy")
    assert labsite.load(tmp_path / "copy").sessions[0].title == "Title of a"


def test_kadys_json_export_is_a_source(tmp_path):
    row = entry("a")
    export = {"sessionId": "s", "projectName": "P", "entries": [row | {"artifactHealth": [1]}]}
    (tmp_path / "export.json").write_text(json.dumps(export, indent=2))
    notebook = labsite.load(tmp_path / "export.json")
    assert (notebook.name, notebook.sessions[0].id) == ("P", "s")
    assert notebook.sessions[0].entries[0].digest == sha256(jsonl([row]).strip().encode())


def test_a_project_is_named_after_its_folder_unless_that_is_a_home(sandbox, tmp_path):
    sandbox.session("s", entry("a"))
    shutil.copytree(sandbox.path, tmp_path / "Users" / "u17" / "sandbox")
    assert labsite.load(sandbox.path).name == "study"
    assert labsite.load(tmp_path / "Users" / "u17").name == "Lab notebook"


def test_a_session_may_have_only_a_sidecar(sandbox):
    sandbox.annotations("s", annotation("n", "note", title="Only a note", body="Text"))
    assert labsite.load(sandbox.path).sessions[0].title == "Only a note"


@pytest.mark.parametrize("name", [".", "data.jsonl", "package.json", "chat.jsonl"])
def test_other_json_is_no_notebook(tmp_path, name):
    (tmp_path / "data.jsonl").write_text('{"x": 1}\n')
    (tmp_path / "package.json").write_text('{"name": "x"}')
    (tmp_path / "chat.jsonl").write_text('{"type":"message","id":"1","timestamp":1,"message":{}}\n')
    with pytest.raises(labsite.LabsiteError, match="Looked for"):
        labsite.load(tmp_path / name)


def test_a_chat_goes_to_the_session_with_the_longest_matching_id(sandbox):
    sandbox.session("b", entry("x"))
    sandbox.session("a_b", entry("y"))
    sandbox.chat("a_b", {"type": "session_info", "name": "Named"})
    assert [s.title for s in labsite.load(sandbox.path).sessions] == ["Named", "Title of x"]
