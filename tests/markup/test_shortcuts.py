import random

from labsite.markup import escaping, parser
from labsite.model import text as texts

PIECES = ["word", "é", "1. ", "- ", "> ", "    ", "\n", "\n", "\n\n", "===", "---", "a|b", "-|-"]
PIECES += ["http://a.org", "//a.org", "MAILTO:a@b.org", "mailto", "a@b.org", "run.py", "&#47;"]
PIECES += [*" \t:/\\`*$<>&_#~[]+=.\r\x85\0", "$$", "```", "[^1]: ", "[a]: b", "<b>", "\x1b[0m"]


def random_texts(longest):
    chance = random.Random(1)
    return ["".join(chance.choices(PIECES, k=chance.randrange(longest))) for _ in range(2000)]


def test_skipping_rules_changes_no_token(monkeypatch):
    quick = parser.markdown_parser()
    monkeypatch.setattr(parser, "skip_needless_rules", lambda parser: None)
    thorough = parser.markdown_parser.__wrapped__()
    for text in random_texts(16):
        assert quick.parse(text) == thorough.parse(text), text


def test_text_taken_as_plain_has_nothing_to_escape():
    for text in random_texts(5):
        assert escaping.plain(text) == escaping._escaped(texts.one_line(text))


def test_text_taken_as_displayable_has_nothing_to_replace():
    for text in random_texts(5):
        assert texts.displayable(text) + "\ufffd" == texts.displayable(text + "\0")
