import asyncio

import pikepdf
import pytest
from support.notebooks import annotation, entry, png
from support.outputs import export_of, manifest, pdf_text


@pytest.fixture
def notebook(sandbox):
    sandbox.file("a.png", png())
    sandbox.file("a.csv", "1")
    long_code = {"source": "x = [" + "1234567, " * 50 + "]  # ENDOFLINE", "lang": "python"}
    long_sum = "$$" + "x_1 + " * 80 + "97531$$\n\n"
    body = (
        "**Bold** 细胞\n\n<details><summary>More</summary>FOLDED</details>\n\n" + "Filler.\n\n" * 60
    )
    sandbox.session(
        "s",
        entry(
            "sub:1", role="scout", relatesTo="h", stance="supports", artifacts=["a.png", "a.csv"]
        ),
        entry("h", "hypothesis", at=1, body=body + long_sum + "[file](a.csv)", code=long_code),
    )
    sandbox.session(
        "t", entry("far", evidence=[{"sessionId": "s", "entryId": "h", "relation": "context"}])
    )
    sandbox.annotations(
        "s",
        annotation("p", "pin", entryId="h"),
        annotation("c", "comment", entryId="h", body="Agreed"),
    )
    return sandbox


def bookmarks(items):
    return [title for item in items for title in (item.title, *bookmarks(item.children))]


def links(pdf):
    return [link for page in pdf.pages for link in page.get("/Annots", ())]


def test_a_sessions_pdf_has_everything(notebook, build):
    path = export_of(build(pdf=True, strict=True), "s", "pdf")
    text = pdf_text(path)
    expected = [
        "Bold细胞",
        "97531",
        "FOLDED",
        "ENDOFLINE",
        "Pinned",
        "Agreed",
        "SupportedbyTitleofsub:1",
    ]
    assert [part for part in expected if part not in text] == []
    assert "**" not in text
    with pikepdf.open(path) as pdf, pdf.open_outline() as outline:
        assert f"Page{len(pdf.pages)}of{len(pdf.pages)}" in text
        assert len(pdf.pages) > 1
        assert bookmarks(outline.root)[-4:] == [
            "Kady (lead) · 1 entry",
            "Title of h",
            "scout · 1 entry",
            "Title of sub:1",
        ]
        assert any(page.get_images() for page in pdf.pages)
        assert links(pdf)
        assert all(link.get("/Dest") in pdf.Root.Dests for link in links(pdf))


def test_pdfs_are_printed_from_inside_an_event_loop(notebook, build):
    async def as_in_jupyter():
        return build(pdf=True, strict=True)

    assert export_of(asyncio.run(as_in_jupyter()), "s", "pdf").is_file()


def test_a_pdf_with_many_figures_has_the_same_bytes_each_time(sandbox, build):
    names = [f"{number}.png" for number in range(12)]
    for number, name in enumerate(names):
        sandbox.file(name, png((number * 20, 90, 120), (400, 300)))
    sandbox.session("s", entry("a", artifacts=names))
    assert len({export_of(build(pdf=True), "s", "pdf").read_bytes() for _ in range(4)}) == 1


def test_a_projects_pdf_links_its_sessions(notebook, cli, tmp_path):
    assert cli("export", notebook.path, "-o", "all.pdf").returncode == 0
    assert "ReferredtobyTitleoffar" in pdf_text(tmp_path / "all.pdf")
    with pikepdf.open(tmp_path / "all.pdf") as pdf:
        assert sum(str(name).startswith("/e-") for name in dict(pdf.Root.Dests)) == 3


def test_with_no_browser_the_site_is_built_and_the_warning_names_setup(notebook, cli, tmp_path):
    nowhere = {"PATH": str(tmp_path), "PLAYWRIGHT_BROWSERS_PATH": str(tmp_path)}
    done = cli("build", notebook.path, env=nowhere)
    if "2 PDFs" in done.stdout:
        pytest.skip("a browser is installed in its usual place")
    assert (done.returncode, "`labsite setup`" in done.stderr) == (0, True)
    assert set(manifest(tmp_path / "site")["sessions"][0]["exports"]) == {"md", "json", "zip"}
    assert cli("build", notebook.path, "--strict", env=nowhere).returncode == 1
    assert cli("export", notebook.path, "-o", "a.pdf", env=nowhere).returncode == 2
    assert not list(tmp_path.glob("*.p*"))
