"""Discovers plugins through entry points and pluggy. `catalog` keeps the result, since this is slow."""

import hashlib
import re
import sys
from collections.abc import Sequence
from functools import cache
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import Any

import pluggy

from tokendiet.core.host.catalog import HOOK_PREFIX, Catalog, Item, Plugin, import_plugin
from tokendiet.core.host.kinds import FRAMEWORKS, LANGUAGES
from tokendiet.core.host.mistakes import ITEM_TYPES, check_items, hook_mistakes
from tokendiet.core.host.trial import try_plugin
from tokendiet.core.interfaces.events import HookFormat
from tokendiet.core.interfaces.framework import Framework
from tokendiet.core.interfaces.hookspecs import Specs
from tokendiet.core.interfaces.language import Language

PROJECT = "tokendiet"
BUILT_IN_FRAMEWORKS = "tokendiet.frameworks."
CORE = Path(__file__).parents[1]
# The parts of core that decide what is stored for a file. A change to any of them has every file parsed again.
EXTRACTOR_PARTS = ("facts", "extract", "index", "interfaces", "base/text.py")


class Host(pluggy.PluginManager):
    def parse_hookimpl_opts(self, plugin: object, name: str) -> pluggy.HookimplOpts | None:
        # Known by name alone, so that a plugin loads without importing pluggy.
        if name in ITEM_TYPES and callable(getattr(plugin, name)):
            return {"wrapper": False, "hookwrapper": False, "optionalhook": False, "tryfirst": False,
                    "trylast": False, "specname": None}  # fmt: skip
        return None


class Discovery:
    """What is installed. It grows as each plugin is added."""

    def __init__(self) -> None:
        self.catalog = Catalog([], [], [], [], [])
        self.sources = list(extractor_files())  # a change to one of these makes the catalog out of date
        self.has_hung = False
        self._host = Host(PROJECT)
        self._host.add_hookspecs(Specs)

    def add(self, plugin: Plugin) -> None:
        try:
            if plugin.package != PROJECT:
                try_plugin(plugin.target)
            loaded = import_plugin(plugin.target)
            self._host.register(loaded, f"{plugin.package}:{plugin.name}")
            self._note(plugin, hook_mistakes(loaded))
        except (Exception, SystemExit) as error:
            self.catalog.warnings.append(plugin.failure(error))
            self.has_hung |= isinstance(error, TimeoutError)
            return
        self.catalog.plugins.append(plugin)
        files = _files_of(plugin)
        self.sources += files
        for hook in self._host.get_hookcallers(loaded) or []:
            try:
                self._add_items(hook.name, self._call(hook.name, loaded), plugin, files)
            except (Exception, SystemExit) as error:
                self.catalog.warnings.append(plugin.failure(error))

    def _call(self, hook: str, loaded: object) -> object:
        """What one plugin's hook returns."""
        others = self._host.get_plugins() - {loaded}
        results = self._host.subset_hook_caller(hook, others)()
        return next(iter(results), None)

    def _add_items(self, hook: str, returned: object, plugin: Plugin, files: list[Path]) -> None:
        checked = check_items(hook, returned)
        self._note(plugin, checked.mistakes)
        for item in checked.items:
            try:
                self.catalog.items.append(_describe(hook, item, plugin, files))
            except Exception:
                # A grammar that merely happens to be installed is not the user's problem if it is broken.
                if not getattr(item, "fallback", False):
                    raise

    def _note(self, plugin: Plugin, mistakes: list[str]) -> None:
        self.catalog.mistakes.extend(f"plugin {plugin.label}: {mistake}" for mistake in mistakes)


def discover() -> Discovery:
    found = Discovery()
    plugins = [_plugin_of(entry) for entry in entry_points(group=PROJECT)]
    # Built-in plugins come first, so that a later one of the same name or suffix replaces them.
    for plugin in sorted(plugins, key=lambda plugin: (plugin.package != PROJECT, plugin.name)):
        found.add(plugin)
    found.catalog = found.catalog._replace(items=_without_needless_fallbacks(found.catalog.items))
    _stamp_with_frameworks(found.catalog.items)
    return found


def _stamp_with_frameworks(items: list[Item]) -> None:
    """A language's facts depend on the frameworks that add to it."""
    frameworks = {item.name: item.details for item in items if item.kind == FRAMEWORKS.name}
    for language in (item for item in items if item.kind == LANGUAGES.name):
        added = [details["stamp"] for details in frameworks.values() if language.name in details["languages"]]
        language.details["stamp"] = _digest([language.details["stamp"], *added], [])


def _without_needless_fallbacks(items: list[Item]) -> list[Item]:
    """A fallback language gives way to a pack of the same name or grammar."""
    packs = [item for item in items if item.kind == LANGUAGES.name and not item.details["fallback"]]
    taken = {key for pack in packs for key in (pack.name, pack.details["grammar"])}

    def gives_way(item: Item) -> bool:
        if not item.details.get("fallback"):
            return False
        return item.name in taken or item.details["grammar"] in taken

    return [item for item in items if not gives_way(item)]


def _plugin_of(entry: EntryPoint) -> Plugin:
    target = entry.module
    if entry.attr:
        target += f":{entry.attr}"
    if entry.dist is None:
        return Plugin(entry.name, target, package="", version="")
    return Plugin(entry.name, target, entry.dist.name, entry.dist.version)


def _files_of(plugin: Plugin) -> list[Path]:
    """The plugin's own source, which changes without a reinstall while someone works on it."""
    file = Path(sys.modules[plugin.module].__file__ or "")
    if plugin.module.startswith(BUILT_IN_FRAMEWORKS):  # they share code
        return [*_files_under(file.parent), *_files_under(file.parents[1] / "shared")]
    return _files_under(file.parent) if file.stem == "__init__" else [file]


@cache
def extractor_files() -> list[Path]:
    """A part that has moved is listed all the same, so that reading it fails and it is not silently left out."""
    return [file for part in EXTRACTOR_PARTS for file in _files_under(CORE / part) or [CORE / part]]


def _files_under(folder: Path) -> list[Path]:
    return sorted(path for path in folder.rglob("*") if path.is_file() and "__pycache__" not in path.parts)


def _describe(hook: str, item: Any, plugin: Plugin, files: list[Path]) -> Item:
    details = {}
    if isinstance(item, Language):
        details = _language_details(item, plugin, files)
    if isinstance(item, Framework):
        details = _framework_details(item, plugin, files)
    if isinstance(item, HookFormat):
        details = {"signatures": _checked_signatures(item)}
    return Item(hook.removeprefix(HOOK_PREFIX), str(item.name), plugin.target, type(item).__name__, details)


def _language_details(language: Language, plugin: Plugin, files: list[Path]) -> dict[str, Any]:
    versions: list[object] = [plugin.version]
    if not language.syntax.scan:
        grammar = language.load_grammar()
        versions += [grammar.semantic_version, grammar.parse_state_count]
    return {
        "suffixes": language.suffixes,
        "path_patterns": {suffix: re.compile(pattern).pattern for suffix, pattern in language.path_patterns.items()},
        "interpreters": language.interpreters,
        "manifests": language.manifests,
        "dependency_files": language.dependency_files,
        "family": language.family or language.name,
        "stamp": _digest(versions, [*files, *language.queries, *extractor_files()]),
        "grammar": language.grammar.partition(":")[0],
        "fallback": language.fallback,
        "prelude": language.prelude is not None,
        "template": language.syntax.is_template,
    }


def _framework_details(framework: Framework, plugin: Plugin, files: list[Path]) -> dict[str, Any]:
    """Enough to tell when it is needed without importing it."""
    queries = [file for of_language in framework.queries.values() for file in of_language]
    return {
        "languages": list(framework.queries),
        "markers": framework.markers,
        "marker_pattern": re.compile(framework.marker_pattern.encode()).pattern.decode(),
        "manifests": framework.manifests,
        "modules": list(framework.modules),
        "members": framework.members is not None,
        "conventions": [convention.kind for convention in framework.conventions],
        "landmarks": framework.landmarks is not None,
        "routes": framework.routes is not None,
        "stamp": _digest([plugin.version], [*files, *queries]),
    }


def _digest(values: Sequence[object], files: Sequence[Path]) -> str:
    digest = hashlib.sha256(repr(values).encode())
    for file in files:
        digest.update(file.read_bytes())
    return digest.hexdigest()[:16]


def _checked_signatures(hook_format: HookFormat) -> list[dict[str, str]]:
    """A bad pattern must fail its own plugin now, and not every agent's hooks later."""
    return [
        {str(field): re.compile(pattern).pattern for field, pattern in signature.items()}
        for signature in hook_format.signatures
    ]
