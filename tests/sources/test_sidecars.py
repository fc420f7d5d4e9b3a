from support.notebooks import annotation, entry

PIN, NOTE = annotation("p", "pin", entryId="a"), annotation("n", "note", body="Text")


def test_an_empty_sidecar_means_no_annotations(sandbox):
    sandbox.session("s", entry("a"))
    sandbox.file(".kady/notebook/s.annotations.json", "")
    notebook = sandbox.load()
    assert (notebook.sessions[0].annotations, notebook.problems) == ((), ())


def test_what_precedes_a_tear_is_kept(sandbox):
    path = sandbox.annotations("s", PIN, NOTE)
    path.write_text(path.read_text().partition('"Text"')[0])
    notebook = sandbox.load()
    assert [a.id for a in notebook.sessions[0].annotations] == ["p"]
    assert [(p.file, p.line) for p in notebook.problems] == [(str(path), 13)]


def test_a_bad_annotation_costs_only_itself(sandbox):
    sandbox.annotations("s", PIN, annotation("c", "comment", body="On nothing"), NOTE)
    notebook = sandbox.load()
    assert [a.id for a in notebook.sessions[0].annotations] == ["p", "n"]
    assert [(p.line, "entryId" in p.cause) for p in notebook.problems] == [(10, True)]
