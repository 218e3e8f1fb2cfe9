"""What the installed plugins provide. It is kept on disk, so that a run imports only the plugin that it needs."""

from __future__ import annotations

import json
import os
import sys
import time
import zlib
from collections.abc import Mapping
from contextlib import suppress
from functools import cache
from importlib import import_module
from operator import attrgetter
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import platformdirs

from tokendiet.core.base.errors import UserError
from tokendiet.core.base.files import replace_file
from tokendiet.core.host.kinds import Kind

T = TypeVar("T")

HOOK_PREFIX = "tokendiet_"
RETRY_SECONDS = 600  # for a plugin that hung


class Plugin(NamedTuple):
    name: str
    target: str  # its entry point's value: `module` or `module:object`
    package: str
    version: str

    @property
    def module(self) -> str:
        return self.target.partition(":")[0]

    @property
    def label(self) -> str:
        return f"{self.name} ({self.package} {self.version})"

    def failure(self, error: BaseException) -> str:
        return f"plugin {self.label} failed to load: {type(error).__name__}: {error}"


class Item(NamedTuple):
    kind: str  # the hook's name without its prefix, such as "languages"
    name: str
    target: str  # of its plugin
    type_name: str  # tells it from an item of the wrong type that has the same name
    details: dict[str, Any]

    @property
    def module(self) -> str:
        return self.target.partition(":")[0]


class Catalog(NamedTuple):
    plugins: list[Plugin]
    items: list[Item]
    warnings: list[str]  # plugins that failed to load. Every command shows these
    mistakes: list[str]  # what was ignored in plugins that did load. `tokendiet plugins` shows these
    sources: list[str]  # the files that it was made from


@cache
def installed() -> Catalog:
    file = platformdirs.user_cache_path("tokendiet") / f"plugins-{zlib.crc32(os.fsencode(__file__)):08x}.json"
    with suppress(OSError, ValueError, TypeError):
        if catalog := _read_cache(file):
            return catalog

    from tokendiet.core.host.discovery import discover

    found = discover()
    catalog = found.catalog._replace(sources=sorted(set(map(str, found.sources))))
    # A failed plugin is tried again next time, unless that would stall every hook.
    if found.has_hung or not catalog.warnings:
        with suppress(OSError):
            _write_cache(file, catalog)
    return catalog


def forget() -> None:
    """The next question looks at what is installed again."""
    installed.cache_clear()
    _items_by_name.cache_clear()


def described(kind: Kind[T]) -> Mapping[str, Item]:
    """The items of one kind by name, without importing their plugins."""
    return _items_by_name(kind.name)


@cache
def _items_by_name(kind: str) -> Mapping[str, Item]:
    return {item.name: item for item in installed().items if item.kind == kind}


def load(kind: Kind[T], name: str) -> T | None:
    """One item, such as `load(LANGUAGES, "python")`, or None if no plugin provides it."""
    item = described(kind).get(name)
    if item is None:
        return None
    loaded: T | None = _provided(item.target, kind.name).get((item.type_name, name))
    return loaded


def require(kind: Kind[T], name: str) -> T:
    """An item that is known to be installed, such as the language of an indexed file."""
    item = load(kind, name)
    if item is None:
        raise UserError(f"the plugin that provides {name} did not load. `tokendiet plugins` says why.")
    return item


def load_all(kind: Kind[T]) -> list[T]:
    return [item for name in described(kind) if (item := load(kind, name)) is not None]


def import_plugin(target: str) -> object:
    """The module, or the object in it, that has the plugin's hooks."""
    module, _, attribute = target.partition(":")
    plugin = import_module(module)
    if attribute:
        return attrgetter(attribute)(plugin)
    return plugin


@cache
def _provided(target: str, kind: str) -> dict[tuple[str, str], Any]:
    """What one hook of a plugin returns, by the name of each item's type and its own name."""
    try:
        hook = getattr(import_plugin(target), HOOK_PREFIX + kind)
        return {(type(item).__name__, str(getattr(item, "name", ""))): item for item in hook()}
    except (Exception, SystemExit) as error:
        plugin = next(plugin for plugin in installed().plugins if plugin.target == target)
        print(f"tokendiet: warning: {plugin.failure(error)}", file=sys.stderr)
        return {}


def _read_cache(file: Path) -> Catalog | None:
    """None if it is out of date."""
    stamps, retry_time, plugins, items, warnings, mistakes, sources = json.loads(file.read_bytes())
    if stamps != _stamps(sources):
        return None
    if warnings and time.time() >= retry_time:
        return None
    return Catalog([Plugin(*row) for row in plugins], [Item(*row) for row in items], warnings, mistakes, sources)


def _write_cache(file: Path, catalog: Catalog) -> None:
    file.parent.mkdir(parents=True, exist_ok=True)
    retry_time = time.time() + RETRY_SECONDS
    replace_file(file, json.dumps([_stamps(catalog.sources), retry_time, *catalog]).encode())


def _stamps(sources: list[str]) -> list[int]:
    """When each source last changed, and each folder that a plugin can be installed in."""
    search_path = sys.path[1:]  # the first entry is the running script's folder, which holds no plugins
    stamps = []
    for path in (*search_path, __file__, *sources):
        with suppress(OSError):
            stamps.append(os.stat(path).st_mtime_ns)
    return stamps
