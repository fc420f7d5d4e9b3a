"""What a worker loads while it waits for its first job."""

from labsite.outputs.site import writing as writing
from labsite.render.templates import macros

for template in ("timeline.html", "summary.html"):
    macros(template)
