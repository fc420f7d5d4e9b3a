"""What a worker loads while it waits for its first job."""

from labsite.outputs.site import search_index, session_parts, writing

__all__ = ["search_index", "session_parts", "writing"]
