"""labsite's section of mkdocs.yml. This layer knows nothing of MkDocs itself."""

from labsite.settings.files import cache_folder, find_settings, plugin_sections
from labsite.settings.section import SETTING_TYPES, Settings, parse_section

__all__ = [
    "SETTING_TYPES",
    "Settings",
    "cache_folder",
    "find_settings",
    "parse_section",
    "plugin_sections",
]
