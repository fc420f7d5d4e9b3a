"""Recognises a credential by the name that it is given, or by its place in a command."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

from labsite.model.patterns import lazy_pattern
from labsite.privacy import credential_values as values
from labsite.privacy.spans import Span

_LONGEST_QUOTED = 1024
_QUOTE = r"""(?:[rb](?=["']))?(?P<quote>"{3}|'{3}|["'`])?"""
_TYPE = r": ?(?:Optional\[|Final\[)?(?:[Ss]tr(?:ing)?|bytes|SecretStr)\]?(?: ?\| ?None)?"
_BECOMES = (
    rf"""["'`]?[\]*]{{0,2}}(?:{_TYPE})?[ \t]{{0,8}}(?:=>|:=|[:=]|<-)"""
    r"(?:(?:\*\*?|__)(?=[ \t]))?[ \t]{0,8}"
)
_KEY = r"[\w.~+/=-]{16,}"
# An ampersand ends it only where another parameter or command follows.
_PASSWORD = (
    r"""(?:[^\s"'`,;&<>)\\]|&(?![&\s]|[\w;]{1,40}=|\w{2,6};)){1,128}"""
    r"""|(?<=["'])[,;&<>)\\](?=\w)"""
)
_SAME_COMMAND = r"(?:[^\n|;]|(?<=\\)\n){0,200}?"
_UP_TO_QUOTE = {
    quote: lazy_pattern(
        rf"(?:[^{quote}\\\n]|\\.|{quote}{{2}}(?=\w)){{1,{_LONGEST_QUOTED}}}+(?={quote})"
    )
    for quote in "\"'`"
}
_SERVICES = (
    "openai|azure|anthropic|claude|gemini|google|mistral|cohere|groq|openrouter|hf|aws|wandb|ncbi"
    "|entrez|pubmed|redcap|umls|omim|scopus|elsevier|zenodo|kaggle|dataverse|github|gitlab|jupyter"
    "|subscription|app|client|consumer|master|signing|encryption"
)
_ACCOUNTS = "db|sql|pg|redis|mongo|smtp|mail|ftp|ssh|ldap|proxy|user|admin|root"
# Keys and tokens that look something up, and open nothing.
_LOOKS_UP = lazy_pattern(
    r"(?i)(?<![a-z])(?:cache|hash|primary|foreign|sort|partition|row|group|join|lookup|index|id"
    r"|unique|dedup|idempotency|object|s3|file|blob|public|pub|inchi|run|job|task|sample|record"
    r"|data|dataset|config|commit|content|page|next|nextpage|continuation|cursor|sync|resumption)"
    r"[_-]?\Z"
)


@dataclass(frozen=True, slots=True)
class _Rule:
    kind: str
    hints: tuple[str, ...]  # In lower case. Looking for these is far quicker than the pattern.
    regex: re.Pattern[str]
    accepts: Callable[[str], bool]
    may_look_up: bool


def _rule(
    kind: str,
    hints: str,
    lead: str,
    value: str,
    accepts: Callable[[str], bool],
    *,
    may_look_up: bool = False,
) -> _Rule:
    regex = lazy_pattern(f"{lead}(?P<value>{value})")
    return _Rule(kind, tuple(hints.split()), regex, accepts, may_look_up)


def _given(names: str, flags: str = "(?!)") -> str:
    """As `name = `, `**Name:** `, `name: str = ` or `--flag `, and any quote that opens."""
    return f"(?:(?:{names}){_BECOMES}|-(?:{flags}) ){_QUOTE}"


def _is_login(value: str) -> bool:
    return len(value) >= 4 and values.is_written_out(value)


_A_KEY, _A_TOKEN, _A_PASSWORD = "a key or secret", "a token", "a password"
_KEY_NAMES = (
    "(?i:(?:api|access|secret|account|private|licen[sc]e)[_ -]?key(?:_base)?"
    "|secret|(?:access|auth|api)_token)"
)
_RULES = (
    _rule(
        _A_KEY,
        "key secret _token",
        _given(_KEY_NAMES, "api-key|access-key|secret-key|secret"),
        _KEY,
        values.is_secret,
    ),
    _rule(
        _A_KEY,
        "secret",
        rf"(?i:secret[_ -]?access[_ -]?key)(?:{_BECOMES}| ){_QUOTE}",
        r"[A-Za-z0-9+/]{40}(?![\w+/=-])",
        values.is_aws_secret,
    ),
    _rule(_A_KEY, "_key", _given("_KEY"), _KEY, values.is_key, may_look_up=True),
    _rule(
        _A_KEY,
        "key token",
        _given(f"(?i:(?:{_SERVICES})[_ -]?(?:key|token)|login\\( ?(?:key|token))"),
        _KEY,
        values.is_key,
    ),
    _rule(_A_TOKEN, "_token", _given("_TOKEN", "-token"), _KEY, values.is_key, may_look_up=True),
    _rule(
        _A_TOKEN,
        "token",
        _given("(?i:token)", "token"),
        r"[\w.~+/=-]{20,}",
        values.is_token,
        may_look_up=True,
    ),
    _rule(
        _A_PASSWORD,
        "pass pwd",
        _given(f"(?i:pass(?:wd|word|phrase)|pwd|(?:{_ACCOUNTS})[_-]?pass)", "password|passwd"),
        _PASSWORD,
        values.is_password,
    ),
    # A filter or a check has a "pass" too.
    _rule(_A_PASSWORD, "_pass", _given("_PASS"), _PASSWORD, values.is_strong_password),
    _rule(
        _A_PASSWORD,
        "curl",
        rf"""\bcurl\b{_SAME_COMMAND}\s(?:-u ?|--user[ =]){_QUOTE}[^\s:"']{{1,64}}:""",
        r"""[^\s"'`]{1,128}""",
        _is_login,
    ),
    _rule(
        _A_PASSWORD,
        "mysql mariadb sshpass",
        rf"\b(?:(?:mysql|mariadb){_SAME_COMMAND}\s-p|sshpass -p ?){_QUOTE}",
        _PASSWORD,
        values.is_password,
    ),
    _rule(
        _A_PASSWORD,
        "machine",
        r"\bmachine[ \t]{1,8}(?:localhost|[\w-]{1,63}\.[\w.-]{1,200})"
        rf"(?:\s{{1,20}}login\s{{1,8}}\S{{1,128}})?\s{{1,20}}password[ \t]{{1,8}}{_QUOTE}",
        r"""[^\s"'`\\]{1,128}""",
        _is_login,
    ),
)


NAME_HINTS = tuple(hint for rule in _RULES for hint in rule.hints)


def named_credentials_in(text: str, hints_found: set[str]) -> Iterator[Span]:
    for rule in _RULES:
        for match in () if hints_found.isdisjoint(rule.hints) else rule.regex.finditer(text):
            if span := _judged(rule, match):
                yield span


def with_its_name(name: str, text: str) -> tuple[str, int]:
    """A field as an assignment, since "api_key" says what a bare value is. And where it starts."""
    is_short = len(text) <= _LONGEST_QUOTED and "\n" not in text
    quote = "" if not is_short else '"' if '"' not in text else "'" if "'" not in text else ""
    return f"{name}: {quote}{text}{quote}", len(name) + 2 + len(quote)


def _judged(rule: _Rule, match: re.Match[str]) -> Span | None:
    """A quoted value runs to its closing quote, whatever it holds."""
    text, start, quote = match.string, match.start("value"), (match["quote"] or "")[:1]
    quoted = _UP_TO_QUOTE[quote].match(text, start) if quote else None
    value = quoted[0] if quoted else match["value"]
    # A code span may hold a name, which a string literal can't.
    is_literal = quoted is not None and quote != "`" and rule.accepts is values.is_password
    if not (rule.accepts(match["value"]) or (is_literal and values.is_quoted_password(value))):
        return None
    if rule.may_look_up and _LOOKS_UP.search(text, max(match.start() - 16, 0), match.start()):
        return None
    return Span(start, start + len(value), rule.kind, value)
