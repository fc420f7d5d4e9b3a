"""The draft's file. A person may have edited it, and that is never lost."""

import time
from collections.abc import Iterable
from pathlib import Path

from labsite.authoring.files import locked, replace_file
from labsite.integrity.checksums import sha256_of
from labsite.model.digests import readable_json
from labsite.model.paths import methods_draft_name, methods_record_name
from labsite.sources.kady.draft_record import read_draft_record
from labsite.sources.kady.layout import Layout


class DraftFile:
    def __init__(self, layout: Layout, session_id: str) -> None:
        self.path = layout.sandbox / methods_draft_name(session_id)
        self._layout = layout
        self._session_id = session_id
        self._record = layout.sandbox / methods_record_name(session_id)

    @property
    def is_edited(self) -> bool:
        """One that labsite did not write counts as edited."""
        written = read_draft_record(self._layout.sandbox, self._session_id).sha256
        return self.path.exists() and sha256_of(self.path) != written

    def write(self, text: str, entry_ids: Iterable[str]) -> Path | None:
        """Gives the place of the edited draft that this replaces."""
        data, backup = text.encode(errors="replace"), None
        with locked(self._layout.notebook):
            if self.is_edited:
                backup = self._record.with_name(f"{self._record.stem}-{time.time_ns() // 10**6}.md")
                replace_file(backup, self.path.read_bytes())
            replace_file(self.path, data)
            record = {"sha256": sha256_of(data), "entries": sorted(entry_ids)}
            replace_file(self._record, readable_json(record).encode())
        return backup
