import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.notebooks import cases

from labsite.model.digests import canonical_digest, canonical_json, readable_json, stringify


@pytest.mark.parametrize("case", cases("digests"), ids=lambda case: case["sha256"][:8])
def test_digests_agree_with_kady(case):
    value = json.loads(case["json"])
    assert canonical_json(value) == case["canonical"]
    assert canonical_digest(value) == case["sha256"]


@given(st.floats(allow_nan=False, allow_infinity=False))
def test_a_number_survives_stringify(number):
    assert float(stringify(number)) == number


@given(st.sets(st.text("aAbBzZ019", min_size=1, max_size=3), max_size=8))
def test_the_quick_key_order_is_the_full_collations(keys):
    quick = list(json.loads(canonical_json(dict.fromkeys(keys))))
    full = list(json.loads(canonical_json(dict.fromkeys(keys | {"_"}))))
    assert full == ["_", *quick]


_SCALARS = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5)


@given(
    st.recursive(
        _SCALARS,
        lambda inner: st.lists(inner) | st.tuples(inner) | st.dictionaries(_SCALARS, inner),
        max_leaves=8,
    )
)
def test_readable_json_is_laid_out_as_by_the_standard_library(value):
    assert readable_json(value) == json.dumps(value, ensure_ascii=False, indent=2) + "\n"
