"""Recognises credentials by their shape, or by the name that they are given."""

import hashlib
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from labsite.model.patterns import lazy_pattern
from labsite.privacy.credential_values import is_secret, is_strong_password, is_written_out
from labsite.privacy.hints import Hints
from labsite.privacy.named_credentials import NAME_HINTS, named_credentials_in
from labsite.privacy.spans import Span, find_spans, may_be_escaped

_START = r"(?<![A-Za-z0-9+])"
_TOKEN = r"[A-Za-z0-9_-]"
_AMINO_ACIDS = lazy_pattern(r"[ACDEFGHIKLMNPQRSTVWY]+")


def _is_filled_in(value: str) -> bool:
    return not re.fullmatch(r"(?:[A-Za-z0-9]{1,8}[-_.]){1,3}[xX]+", value)


@dataclass(frozen=True, slots=True)
class _Rule:
    kind: str
    hints: tuple[str, ...]  # In lower case. Looking for these is far quicker than the pattern.
    regex: re.Pattern[str]  # Its last group, if it has any, is the credential.
    accepts: Callable[[str], bool]


def _rule(
    kind: str, hints: str, regex: str, accepts: Callable[[str], bool] = _is_filled_in
) -> _Rule:
    return _Rule(kind, tuple(hints.split()), lazy_pattern(regex), accepts)


def _prefixed(kind: str, prefixes: str, rest: str) -> _Rule:
    start = "|".join(map(re.escape, prefixes.split()))
    return _rule(kind, prefixes.lower(), f"{_START}(?:{start}){rest}")


_RULES = (
    _prefixed("an Anthropic key", "sk-ant-", f"{_TOKEN}{{20,}}"),
    _prefixed("an OpenRouter key", "sk-or-v1-", "[A-Za-z0-9]{20,}"),
    _prefixed("an OpenAI key", "sk-proj- sk-svcacct- sk-admin-", f"{_TOKEN}{{20,}}"),
    _prefixed("a model provider's key", "sk- gsk_ xai- pplx- r8_ csk-", "[A-Za-z0-9]{24,}"),
    _prefixed(
        "a model provider's key", "nvapi- tvly- lsv2_pt_ lsv2_sk_ wandb_v1_", f"{_TOKEN}{{30,}}"
    ),
    _prefixed("a Hugging Face token", "hf_", "[A-Za-z0-9]{30,}"),
    _prefixed("a GitHub token", "ghp_ gho_ ghu_ ghs_ ghr_", "[A-Za-z0-9]{30,}"),
    _prefixed("a GitHub token", "github_pat_", f"{_TOKEN}{{30,}}"),
    _prefixed("a GitLab token", "glpat- gldt- glrt- glptt- glcbt-", f"{_TOKEN}{{20,}}"),
    _prefixed("a Google key", "AIza", f"{_TOKEN}{{35}}(?![A-Za-z0-9+/]{{5}})"),
    _prefixed("a Google token", "ya29. GOCSPX-", f"{_TOKEN}{{24,}}"),
    _prefixed("a Slack token", "xoxb- xoxp- xoxa- xoxs- xoxr- xapp-", f"{_TOKEN}{{10,}}"),
    _prefixed("a Slack webhook", "hooks.slack.com/services/", "[A-Za-z0-9/]{24,}"),
    _prefixed("a Stripe key", "sk_live_ rk_live_", "[A-Za-z0-9]{16,}"),
    _prefixed("a package registry's token", "npm_", "[A-Za-z0-9]{36,}"),
    _prefixed("a package registry's token", "pypi-AgE dckr_pat_", f"{_TOKEN}{{24,}}"),
    _prefixed("a cloud token", "dapi dop_v1_", "[0-9a-f]{32,}"),
    _prefixed("a private key", "AGE-SECRET-KEY-1", "[A-Z0-9]{50,}"),
    _rule(
        "an AWS key",
        "akia asia",
        rf"{_START}(?:AKIA[A-Z0-9]{{16}}|ASIA[A-Z2-7]{{16}})(?![A-Za-z0-9+/])",
        lambda value: not _AMINO_ACIDS.fullmatch(value),
    ),
    _rule(
        "a web token (JWT)",
        ".eyj",
        rf"(?<![\w-])eyJ{_TOKEN}{{8,}}+\.eyJ{_TOKEN}{{8,}}+\.{_TOKEN}{{8,}}",
    ),
    _rule(
        "a private key",
        "-----begin",
        r"-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:\s|\\[nr]){0,9}"
        r"(?:[A-Za-z-]{4,20}: [^\n\\]{1,80}(?:\s|\\[nr]){1,9}){0,3}"
        r"[A-Za-z0-9+/]{4}(?:(?:[^-]|-(?!----)){0,7000}?-----END [A-Z0-9 ]{1,40}-----"
        r"|[A-Za-z0-9+/=\s]{12,7000})",
    ),
    _rule(
        "a password in a URL",
        "@",
        r"""://[^\s/:@"'<>]{0,128}:(?!\d{1,5}\?)([^\s/"'<>]{1,256})@(?!sha\d{3}:)(?=[\w\[])""",
        is_written_out,
    ),
    # Not a valid URL, but it is what a pasted base64 password gives.
    _rule(
        "a password in a URL",
        "@",
        r"://[\w.-]{1,128}:(?!\d{1,5}/)([\w+]{1,128}/[\w+/=]{1,128})@(?!sha\d{3}:)(?=\w)",
        is_strong_password,
    ),
    _rule(
        "a signed URL",
        "signature= sig=",
        r"[?&;](?:X-Amz-Signature|X-Goog-Signature|sig)=([A-Za-z0-9%+/=]{40,})",
    ),
    _rule(
        "an authorization header",
        "bearer basic authorization",
        r"(?:Bearer|(?i:authorization)\W{1,6}(?i:basic|token|bearer)) ([\w.~+/=-]{16,})",
        is_secret,
    ),
)


_HINTS = Hints([*(hint for rule in _RULES for hint in rule.hints), *NAME_HINTS])


def may_hold_credential(text: str) -> bool:
    """If not, `find_spans` finds none in it, nor in any part of it."""
    return may_be_escaped(text) or bool(_HINTS.found_in(text.lower()))


def credentials_in(text: str) -> Iterator[Span]:
    hints_found = _HINTS.found_in(text.lower())
    if not hints_found:
        return
    for rule in _RULES:
        for match in () if hints_found.isdisjoint(rule.hints) else rule.regex.finditer(text):
            value = match[match.lastindex or 0]
            if rule.accepts(value):
                yield Span(*match.span(match.lastindex or 0), rule.kind, value)
    yield from named_credentials_in(text, hints_found)


@lru_cache(maxsize=1024)
def fingerprint(value: str) -> str:
    """Names a credential in settings and logs. It is slow and short, to be useless for guessing."""
    return (
        "fp-"
        + hashlib.pbkdf2_hmac("sha256", value.encode(errors="replace"), b"labsite", 20_000).hex()[
            :8
        ]
    )


def mask(value: str) -> str:
    return (value[:4] if len(value) >= 20 else "") + "••••"


def masked(text: str) -> str:
    """For messages, which end up in CI logs."""
    for span in reversed(find_spans(text, credentials_in)):
        text = text[: span.start] + mask(span.value) + text[span.end :]
    return text
