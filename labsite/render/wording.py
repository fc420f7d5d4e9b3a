"""The words that the site, the PDF and the Markdown export share."""

from labsite.model.health import REVIEW_REASON as REVIEW_REASON
from labsite.model.health import Health
from labsite.model.records import Entry, Relation
from labsite.model.text import counted
from labsite.model.times import moment
from labsite.privacy.publication import Attachment, PublishedLink

NOT_PUBLISHED = "an entry that is not published"
PLAN_CAUTION = "A plan records intent. It is neither proof of execution nor a preregistration."
REDACTION_NOTE = "Local paths or links to unpublished sessions were removed from this record."
OUTCOMES = {
    "signal": "Signal",
    "null": "Null result",
    "inconclusive": "Inconclusive",
    "technical-failure": "Technical failure",
}
RESULT_NOTES = {
    "verified": "",
    "unverified": "Unverified: no hash of this result was recorded.",
    "changed": "A result has changed since this entry cited it, and is not shown.",
    "ambiguous": "A result is ambiguous (the chat has more than one), and is not shown.",
    "unavailable": "A result that this entry refers to is not available.",
    "withheld": "A result belongs to a session that is not published.",
}

# Not strftime, whose names follow the locale.
_MONTHS = ("Jan", "Feb", "Mar", "Apr", "May", "Jun", "Jul", "Aug", "Sep", "Oct", "Nov", "Dec")
_RELATIONS = {
    Relation.SUPPORTS: ("Supports", "Supported by"),
    Relation.CHALLENGES: ("Challenges", "Challenged by"),
    Relation.INCONCLUSIVE: ("Inconclusive for", "Inconclusive test"),
    Relation.CONTEXT: ("Relates to", "Referred to by"),
    Relation.AMENDS: ("Amends", "Superseded by"),
}


def day(timestamp: float | None) -> str:
    if timestamp is None:
        return "Time not recorded"
    time = moment(timestamp)
    return f"{time.day} {_MONTHS[time.month - 1]} {time.year}"


def day_and_time(timestamp: float | None) -> str:
    if timestamp is None:
        return day(None)
    return f"{day(timestamp)}, {moment(timestamp):%H:%M} UTC"


def iso_time(timestamp: float) -> str:
    return moment(timestamp).isoformat(timespec="seconds").replace("+00:00", "Z")


def days(span: tuple[float, float] | None) -> str:
    if span is None:
        return "Undated"
    first, last = (day(time).split() for time in span)
    while first and first[-1] == last[len(first) - 1]:
        first.pop()
    dash = "–" if len(first) == 1 else " – "
    return dash.join(" ".join(words) for words in (first, last) if words)


def type_label(entry: Entry) -> str:
    return entry.type[:1].upper() + entry.type[1:]


def type_count(entry_type: str, number: int) -> str:
    return counted(number, entry_type, "hypotheses" if entry_type == "hypothesis" else "")


def skipped_rows(number: int) -> str:
    return f"{counted(number, 'damaged row')} of this session's log could not be read."


def invalid_plan(fault: str) -> str:
    return f"The plan journal is invalid ({fault}), so none of it is shown."


def link_label(link: PublishedLink) -> str:
    return _RELATIONS[link.relation][link.incoming]


def link_note(link: PublishedLink) -> str:
    notes = []
    if link.declared is not link.relation and link.declared is not Relation.CONTEXT:
        notes.append(f"logged as “{link.declared}”, but counts as {link.relation}")
    if not link.active:
        notes.append("superseded, no longer counts" if link.incoming else "no longer counts")
    return "; ".join(notes)


def file_state(attachment: Attachment) -> str:
    """What a reader must know about a file, in a few words. Empty if all is well."""
    if attachment.is_missing:
        return "not found"
    if attachment.obstacle:
        return attachment.obstacle if attachment.file else f"not published: {attachment.obstacle}"
    notes = []
    if attachment.health is Health.CHANGED:
        version = "cited" if attachment.current else "new"
        notes.append(f"changed; this is the {version} version")
    if attachment.health is Health.UNVERIFIED:
        notes.append("unverified")
    if attachment.file and attachment.file.redacted:
        notes.append("local paths removed")
    return "; ".join(notes)
