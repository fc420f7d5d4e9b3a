"""Resolves links and amendments, and reads each hypothesis both ways."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from labsite.model.records import Entry, RecordKey, Relation
from labsite.model.times import in_time_order


@dataclass(frozen=True, slots=True)
class Link:
    source: RecordKey
    target: RecordKey
    relation: Relation  # What it counts as.
    declared: Relation  # What its author wrote.
    resolved: bool
    active: bool = True
    rationale: str = ""

    @property
    def is_evidence(self) -> bool:
        return self.active and self.relation not in (Relation.CONTEXT, Relation.AMENDS)


@dataclass(frozen=True, slots=True)
class Verdict:
    status: str  # By the last active link.
    evidence_status: str  # By all active links, as Kady shows it.
    supporting: int
    challenging: int

    @property
    def label(self) -> str:
        """Both readings, so that nobody sees a clean verdict where Kady shows a conflict."""
        status = self.status.capitalize()
        if self.evidence_status == "mixed":
            tally = f"{self.supporting} for, {self.challenging} against"
            return f"{status} · conflicting evidence: {tally}"
        if self.evidence_status == "inconclusive":
            return f"{status} · inconclusive evidence"
        return status


@dataclass(frozen=True, slots=True)
class Thread:
    outgoing: tuple[Link, ...] = ()
    incoming: tuple[Link, ...] = ()
    superseded_by: RecordKey | None = None
    verdict: Verdict | None = None

    @property
    def unresolved_links(self) -> int:
        return sum(not link.resolved for link in self.outgoing)


def resolve_threads(entries: Iterable[Entry]) -> dict[RecordKey, Thread]:
    """Thread entries given in file order, sessions by id. A repeated id's later rows get none."""
    ordered = {e.key: e for e in in_time_order(e for e in entries if e.key.occurrence == 1)}
    amendments = {link.source: link for link in _amendments(ordered.values())}
    superseded_by = {link.target: link.source for link in amendments.values() if link.resolved}

    outgoing: dict[RecordKey, list[Link]] = {}
    incoming: dict[RecordKey, list[Link]] = defaultdict(list)
    for key, entry in ordered.items():
        outgoing[key] = [amendments[key]] if key in amendments else []
        outgoing[key] += _links(entry, ordered, active=key not in superseded_by)
        for link in outgoing[key]:
            if link.resolved:
                incoming[link.target].append(link)

    return {
        key: Thread(
            tuple(outgoing[key]),
            tuple(incoming[key]),
            superseded_by.get(key),
            _verdict(incoming[key]) if entry.type == "hypothesis" else None,
        )
        for key, entry in ordered.items()
    }


def _amendments(ordered: Iterable[Entry]) -> Iterator[Link]:
    earlier: dict[RecordKey, Entry] = {}
    for entry in ordered:
        if entry.supersedes:
            target = RecordKey(entry.key.session_id, entry.supersedes)
            amended = earlier.get(target)
            resolved = amended is not None and (amended.is_proposal or not entry.is_proposal)
            yield Link(entry.key, target, Relation.AMENDS, Relation.AMENDS, resolved)
        earlier[entry.key] = entry


def _links(entry: Entry, known: Mapping[RecordKey, Entry], *, active: bool) -> Iterator[Link]:
    seen = set()
    for link in entry.links:
        relation = Relation.CONTEXT if entry.is_proposal else link.relation
        if (link.target, relation) in seen:
            continue
        seen.add((link.target, relation))
        yield Link(
            source=entry.key,
            target=link.target,
            relation=_effective(relation, entry.outcome),
            declared=link.relation,
            resolved=link.target != entry.key and link.target in known,
            active=active,
            rationale=link.rationale,
        )


def _effective(relation: Relation, outcome: str | None) -> Relation:
    if outcome == "technical-failure":
        return Relation.CONTEXT
    if outcome == "inconclusive" and relation is not Relation.CONTEXT:
        return Relation.INCONCLUSIVE
    return relation


def _verdict(incoming: Sequence[Link]) -> Verdict:
    readings = {Relation.SUPPORTS: "supported", Relation.CHALLENGES: "refuted"}
    relations = [link.relation for link in incoming if link.is_evidence]
    status = next((readings[r] for r in reversed(relations) if r in readings), "open")
    tally = Counter(relations)
    if tally[Relation.SUPPORTS] and tally[Relation.CHALLENGES]:
        evidence_status = "mixed"
    elif status == "open" and relations:
        evidence_status = "inconclusive"
    else:
        evidence_status = status
    return Verdict(status, evidence_status, tally[Relation.SUPPORTS], tally[Relation.CHALLENGES])
