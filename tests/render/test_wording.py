import pytest
from support.notebooks import START

from labsite.render import wording


@pytest.mark.parametrize(
    ("days_later", "expected"),
    [
        (0, "21 Sep 2026"),
        (1, "21–22 Sep 2026"),
        (30, "21 Sep – 21 Oct 2026"),
        (365, "21 Sep 2026 – 21 Sep 2027"),
    ],
)
def test_a_span_of_days_repeats_nothing(days_later, expected):
    assert wording.days((START, START + days_later * 86_400_000)) == expected
