import re
import unicodedata

from hypothesis import given
from hypothesis import strategies as st

from labsite.privacy.names import safe_names, session_slug

SEGMENTS = st.lists(
    st.sampled_from(["a", "A", "é", "e\u0301", "_", ":", "?", "-", ".", " ", "aux", "细" * 50]),
    min_size=1,
    max_size=3,
).map("".join)


def folded(name):
    return unicodedata.normalize("NFC", name).casefold()


@given(st.sets(st.lists(SEGMENTS, min_size=1, max_size=2).map("/".join), max_size=12))
def test_names_are_safe_and_distinct_on_any_file_system(paths):
    names = safe_names(paths).values()
    assert len({folded(name) for name in names}) == len(paths)
    for segment in (segment for name in names for segment in name.split("/")):
        assert not re.search(r'[<>:"\\|?*#%]|^[_.]|[. ]$|^aux *(\.|$)', segment, re.IGNORECASE)
        assert 0 < len(segment.encode()) < 200


def test_a_safe_name_is_kept_even_beside_one_that_is_mended_to_it():
    names = safe_names(["out/细胞 a.csv", "out/a-b.png", "out/a:b.png"])
    assert names["out/细胞 a.csv"] == "out/细胞 a.csv"
    assert names["out/a-b.png"] == "out/a-b.png"
    assert re.fullmatch(r"out/a-b-\w{8}\.png", names["out/a:b.png"])


@given(st.sets(st.text("aAB1._-", min_size=1, max_size=4) | st.just("con"), max_size=20))
def test_session_folders_are_distinct_where_case_is_ignored(ids):
    slugs = {session_slug(session_id) for session_id in ids}
    assert len(slugs) == len(ids)
    assert all(re.fullmatch(r"[a-z0-9][a-z0-9._-]*(?<!\.)", s) and s != "con" for s in slugs)
