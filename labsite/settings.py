"""Finds and reads labsite's section of mkdocs.yml, without running anything in it."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from difflib import get_close_matches
from pathlib import Path
from typing import Any

import yaml
from platformdirs import user_cache_path
from yaml_env_tag import construct_env_tag

from labsite.errors import LabsiteError

SETTING_TYPES: dict[str, tuple[type, str]] = {
    "source": (str, "a path"),
    "title": (str, "text"),
    "sessions": (list, "a list of session ids"),
    "pdf": (bool, "true or false"),
    "chromium": (str, "a path"),
}

# MkDocs options that are only data: they run no code and read nothing outside the folder.
_PASSIVE_OPTIONS = ("site_name", "site_url", "site_description", "copyright", "nav", "exclude_docs")
_HARMLESS_OPTIONS = (*_PASSIVE_OPTIONS, "docs_dir", "site_dir", "plugins")


@dataclass(frozen=True, slots=True)
class Settings:
    source: Path = Path()
    title: str = ""
    sessions: tuple[str, ...] = ()
    pdf: bool = True
    chromium: str = ""
    file: Path | None = None
    file_is_trusted: bool = False  # Whether its hooks, plugins and Python tags may run.
    site_options: Mapping[str, Any] = field(default_factory=dict)  # Safe to use in any case.
    ignored: tuple[str, ...] = ()  # What the file asks for, but is not trusted with.

    def overridden(self, sessions: Iterable[str], *, pdf: bool = True) -> "Settings":
        return replace(self, sessions=tuple(sessions) or self.sessions, pdf=pdf and self.pdf)


def cache_folder() -> Path:
    return Path(os.environ.get("LABSITE_CACHE_DIR") or user_cache_path("labsite", False))


def find_settings(source: Path | None, file: Path | None = None) -> Settings:
    """Use `file`, else the one in the current folder, else the one in the source."""
    settings = _read(file, trusted=True) if file else _in_current_folder(source)
    if file and not settings:
        settings = Settings(source=file.parent, file=file, file_is_trusted=True)
    if settings:
        return replace(settings, source=source or settings.source)
    return _in_source(source or Path()) or Settings(source=source or Path())


def _in_source(source: Path) -> Settings | None:
    """However a notebook is named, its settings must be found: they may keep sessions private."""
    folder = source.resolve()
    if ".kady" in folder.parts[-3:]:
        folder = next(path for path in (folder, *folder.parents) if path.name == ".kady").parent
    folders = [folder, folder / "sandbox", *([folder.parent] if folder.name == "sandbox" else [])]
    for file in filter(Path.is_file, map(_file_in, folders)):
        if settings := _read(file, trusted=False):
            inside = source.is_dir() and settings.source.resolve().is_relative_to(source.resolve())
            ignored = (*settings.ignored, *settings.site_options)
            chosen = settings.source if inside else source
            return replace(settings, source=chosen, site_options={}, ignored=ignored)
    return None


def _in_current_folder(source: Path | None) -> Settings | None:
    here = Path.cwd()
    file = _file_in(here)
    if not file.is_file():
        return None
    settings = _read(file, trusted=True)  # Reading runs nothing; only MkDocs would.
    if settings is None:
        return None
    # Standing in a notebook that someone sent is no reason to run their code.
    holds_notebook = any((here / inner / ".kady").is_dir() for inner in (".", "sandbox"))
    is_the_source = here.is_relative_to((source or settings.source).resolve())
    return _read(file, trusted=False) if holds_notebook or is_the_source else settings


def _file_in(folder: Path) -> Path:
    alternative = folder / "mkdocs.yaml"
    usual = folder / "mkdocs.yml"
    return alternative if alternative.is_file() and not usual.is_file() else usual


def parse_section(section: Mapping[str, Any], file: Path) -> Settings:
    for name, value in section.items():
        if name not in SETTING_TYPES:
            near = get_close_matches(str(name), SETTING_TYPES, n=1)
            fix = f'Did you mean "{near[0]}"?' if near else f"Use {', '.join(SETTING_TYPES)}."
            raise LabsiteError(f'{_place(file, name)}: labsite has no setting "{name}". {fix}')
        expected, description = SETTING_TYPES[name]
        items = value if isinstance(value, list) else []
        if not isinstance(value, expected) or not all(isinstance(item, str) for item in items):
            raise LabsiteError(
                f'{_place(file, name)}: the setting "{name}" must be {description}.'
                " Put text in quotes if it looks like a number or a date."
            )
    if section.get("sessions") == []:
        place = _place(file, "sessions")
        raise LabsiteError(f'{place}: "sessions" is empty. Remove it to publish every session.')
    chromium = section.get("chromium", "")
    return Settings(
        source=_beside(file, section.get("source", ".")),
        title=section.get("title", ""),
        sessions=tuple(section.get("sessions", ())),
        pdf=section.get("pdf", True),
        chromium=str(_beside(file, chromium)) if "/" in chromium else chromium,
        file=file,
    )


def _beside(file: Path, path: str) -> Path:
    # Path.expanduser() raises where this leaves an unknown ~name as it is.
    return file.parent / os.path.expanduser(path)  # noqa: PTH111


def plugin_sections(plugins: Any) -> dict[str, Any]:
    """MkDocs takes its plugins as a mapping, or as a list of names and one-item mappings."""
    sections: dict[str, Any] = {}
    for item in plugins if isinstance(plugins, list) else [plugins or {}]:
        sections |= item if isinstance(item, dict) else {str(item): {}}
    return sections


def _read(file: Path, *, trusted: bool) -> Settings | None:
    """None if the file has no labsite section."""
    options = _load(file, trusted=trusted)
    plugins = plugin_sections(options.get("plugins"))
    for name in (*plugins, *options):
        if (name in SETTING_TYPES and "labsite" in plugins) or (
            name == "labsite" and name in options
        ):
            raise LabsiteError(
                f'{_place(file, name)}: "{name}" is in the wrong place. Indent settings like this:'
                "\nplugins:\n  - labsite:\n      title: My project"
            )
    if "labsite" not in plugins:
        return None
    section = plugins["labsite"] or {}
    if not isinstance(section, dict):
        place = _place(file, "labsite")
        raise LabsiteError(f"{place}: labsite's settings must be `name: value` lines.")
    site_options = {name: options[name] for name in _PASSIVE_OPTIONS if options.get(name)}
    if trusted:
        settings = parse_section(section, file)
        return replace(settings, file_is_trusted=True, site_options=site_options)

    docs = (file.parent / str(options.get("docs_dir", "docs"))).resolve()
    if docs.is_dir() and docs.is_relative_to(file.parent.resolve()):
        site_options["docs_dir"] = str(docs)
    if options.get("theme") in ("labsite", {"name": "labsite"}):
        del options["theme"]
    ignored = [str(name) for name in options if name not in _HARMLESS_OPTIONS]
    ignored += [f"the plugin {name}" for name in plugins if name != "labsite"]
    ignored += ["chromium"] if "chromium" in section else []
    settings = parse_section({k: v for k, v in section.items() if k != "chromium"}, file)
    return replace(settings, site_options=site_options, ignored=tuple(ignored))


def _load(file: Path, *, trusted: bool, children: tuple[Path, ...] = ()) -> dict[str, Any]:
    class Loader(yaml.SafeLoader):
        pass

    Loader.add_multi_constructor("", lambda loader, tag, node: None)
    if trusted:
        Loader.add_constructor("!ENV", construct_env_tag)
    try:
        options = yaml.load(file.read_bytes(), Loader) or {}
    except OSError as error:
        raise LabsiteError(f"{file} can't be read: {error.strerror}. Check the path.") from error
    except (yaml.YAMLError, ValueError) as error:
        mark = getattr(error, "problem_mark", None)
        place = f"{file}:{mark.line + 1}" if mark else file
        cause = getattr(error, "problem", None) or getattr(error, "reason", error)
        raise LabsiteError(f"{place}: this is not valid YAML ({cause}). Correct it.") from error
    if not isinstance(options, dict):
        raise LabsiteError(f"{file}:1: expected `name: value` lines, such as `site_name: My lab`.")
    if parent := options.pop("INHERIT", None):
        if file.resolve() in children:
            raise LabsiteError(f"{_place(file, 'INHERIT')}: the file inherits from itself.")
        below = (*children, file.resolve())
        return _merged(_load(file.parent / str(parent), trusted=trusted, children=below), options)
    return options


def _merged(parent: dict[str, Any], child: dict[str, Any]) -> dict[str, Any]:
    both = (k for k in child if isinstance(child[k], dict) and isinstance(parent.get(k), dict))
    return parent | child | {name: _merged(parent[name], child[name]) for name in both}


def _place(file: Path, name: object) -> str:
    lines = file.read_text("utf-8", "replace").split("\n") if file.is_file() else []
    found = (n for n, line in enumerate(lines, 1) if line.lstrip(" -").startswith(f"{name}:"))
    number = next(found, None)
    return f"{file}:{number}" if number else str(file)
