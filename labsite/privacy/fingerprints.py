"""A digest of all that a Publication holds. Outputs depend on nothing else of a notebook."""

from dataclasses import fields
from operator import attrgetter

from labsite.model.digests import text_digest
from labsite.privacy.publication import Card, Publication, PublishedSession


def _all_but(record: type, *names: str) -> "attrgetter[object]":
    """So that a field that is added later counts too."""
    return attrgetter(*(field.name for field in fields(record) if field.name not in names))


_OF_A_CARD = _all_but(Card, "entry", "body")
_OF_A_SESSION = _all_but(PublishedSession, "cards")


def fingerprint(publication: Publication) -> str:
    said = [repr((publication.project, publication.presentation))]
    for session in publication.sessions:
        said.append(repr((_OF_A_SESSION(session), [note.row for note in session.annotations])))
        for card in session.cards:
            # The rest of an entry, and the text of its body, are read from its row.
            entry = card.entry
            own = (entry.key, entry.digest, entry.line, card.body.files, _OF_A_CARD(card))
            said += (repr(own), entry.text or repr(entry.row))
    return text_digest("\n".join(said))
