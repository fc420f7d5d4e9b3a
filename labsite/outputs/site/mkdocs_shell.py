"""Hands finished pages to MkDocs, which frames them and adds the user's own."""

import logging
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from markupsafe import escape
from mkdocs.commands.build import build
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import MkDocsException
from mkdocs.plugins import BasePlugin, event_priority
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.pages import Page
from mkdocs.theme import Theme

from labsite.errors import LabsiteError
from labsite.model.problems import Problem, Severity
from labsite.model.text import one_line
from labsite.outputs.site.content import RESERVED_NAMES, SiteContent
from labsite.render.templates import THEME_FOLDER
from labsite.render.urls import HOME_PAGE
from labsite.settings import Settings, plugin_sections

_OWN_INDEX = "introduction.html"  # Where the user's index.md goes: the notebook is the home page.
_KEPT_THEME_OPTIONS = ("language", "direction", "logo")


class ShellPlugin(BasePlugin):  # type: ignore[type-arg]
    content: SiteContent
    follows_symlinks = True

    def on_config(self, config: MkDocsConfig) -> MkDocsConfig:
        if config.theme.name != "labsite":
            kept = {k: config.theme[k] for k in _KEPT_THEME_OPTIONS if config.theme.get(k)}
            config.theme = Theme("labsite", custom_dir=config.theme.custom_dir, **kept)
        # The sitemap would carry today's date, and the 404 page works only at a domain's root.
        config.theme.static_templates -= {"sitemap.xml", "404.html"}
        # Links must name files to work from a folder.
        config.use_directory_urls = False
        # Material writes the name into pages as it is.
        config.site_name = escape(one_line(config.site_name))
        return config

    def on_files(self, files: Files, /, *, config: MkDocsConfig) -> Files:
        for file in list(files):
            if self._is_unwanted(file, config):
                files.remove(file)
            elif file.src_dir in config.theme.dirs:
                file.inclusion = InclusionLevel.INCLUDED  # Whatever `exclude_docs` matches.
            elif file.inclusion.is_excluded():
                continue
            elif file.dest_uri == HOME_PAGE:
                file.dest_uri = file.url = _OWN_INDEX
                file.abs_dest_path = str(Path(config.site_dir, _OWN_INDEX))
            elif file.dest_uri.split("/")[0].lower() in RESERVED_NAMES:
                raise LabsiteError(
                    f"{file.abs_src_path} is in the notebook's way: a site keeps the names"
                    f" {', '.join(RESERVED_NAMES)} for it. Rename your file or folder."
                )
        # MkDocs has just emptied the folder, so this is the first moment to write there.
        self._pages = {page.path: page for page in self.content.write_files(Path(config.site_dir))}
        for path in self._pages:
            name = "notebook/" + path.removesuffix(".html") + ".md"
            file = File.generated(config, name, content="", inclusion=InclusionLevel.NOT_IN_NAV)
            file.dest_uri = path
            files.append(file)
        return files

    def on_page_content(self, html: str, /, *, page: Page, **_: Any) -> str:
        ours = self._pages.get(page.file.dest_uri)
        if ours is None:
            return html
        page.meta.update(labsite=True, title=escape(one_line(ours.title)))
        return ours.html

    @event_priority(-100)
    def on_post_build(self, *, config: MkDocsConfig) -> None:
        self.content.finish(Path(config.site_dir))

    def _is_unwanted(self, file: File, config: MkDocsConfig) -> bool:
        if file.src_dir is None or file.abs_src_path is None:
            return False
        if file.src_dir == config.docs_dir:
            inside = Path(file.abs_src_path).resolve().is_relative_to(Path(file.src_dir).resolve())
            return not (inside or self.follows_symlinks)
        if Path(file.src_dir) == THEME_FOLDER:
            return not file.src_uri.startswith("assets/")
        is_search = file.src_uri.startswith("assets/javascripts/") and "bundle" not in file.src_uri
        searchless = "material/search" not in config.plugins and "search" not in config.plugins
        return file.src_uri.endswith(".map") or (is_search and searchless)


def build_site(content: SiteContent, settings: Settings, site: Path) -> None:
    with tempfile.TemporaryDirectory() as no_pages, _collected_warnings(content.problems):
        try:
            config = _config(settings, content.publication.project.name, site, no_pages)
            shell = ShellPlugin()
            shell.content, shell.follows_symlinks = content, settings.file_is_trusted
            config.plugins["labsite"] = shell
            config.plugins.on_startup(command="build", dirty=False)
            try:
                build(config)
            finally:
                config.plugins.on_shutdown()
        except MkDocsException as error:
            details = "".join(f"\n  {p.cause}" for p in content.problems if p.file == "MkDocs")
            raise LabsiteError(f"MkDocs could not build the site: {error}{details}") from error


def _config(settings: Settings, name: str, site: Path, no_pages: str) -> MkDocsConfig:
    file = settings.file if settings.file_is_trusted else None
    config = MkDocsConfig(config_file_path=str(file.resolve()) if file else None)
    config.load_dict({"site_name": name, "theme": "labsite", "plugins": []})
    if file:
        with file.open("rb") as stream:
            config.load_file(stream)
        if config["docs_dir"] == "docs" and not (file.parent / "docs").is_dir():
            config["docs_dir"] = no_pages
        plugins = plugin_sections(config["plugins"])
        config["plugins"] = {name: own or {} for name, own in plugins.items() if name != "labsite"}
    else:
        config.load_dict({"docs_dir": no_pages, **settings.site_options})
    config["site_dir"] = str(site)
    errors, _ = config.validate()
    for option, error in errors:
        raise LabsiteError(f'{settings.file}: MkDocs can\'t use "{option}": {error}')
    return config


@contextmanager
def _collected_warnings(problems: list[Problem]) -> Iterator[None]:
    class Collector(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            cause = record.getMessage().rstrip(".")
            fix = "Check mkdocs.yml and your own pages."
            problems.append(Problem("MkDocs", None, cause, fix, Severity.NOTICE))

    logger, collector = logging.getLogger("mkdocs"), Collector(logging.WARNING)
    logger.addHandler(collector)
    try:
        yield
    finally:
        logger.removeHandler(collector)
