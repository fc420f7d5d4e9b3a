"""How the owner wants people and times to be shown."""

from dataclasses import dataclass
from datetime import UTC, tzinfo

from labsite.model.records import LEAD_ROLE, USER_ROLE


@dataclass(frozen=True, slots=True)
class Presentation:
    zone: tzinfo = UTC
    lead_name: str = "Kady"
    annotation_author: str = "You"
    review_url: str = ""
    site_url: str = ""

    def author(self, role: str) -> str:
        if role == LEAD_ROLE:
            return f"{self.lead_name.removesuffix(' (lead)')} (lead)"
        return self.annotation_author if role == USER_ROLE else role
