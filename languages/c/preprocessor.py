"""Which `#if` branches a build has, and which names a header gets each time that it is included."""

import posixpath
import re
from collections.abc import Mapping, Sequence
from heapq import nlargest
from typing import NamedTuple

from tokendiet.core.plugins.language import Modules, Occurrence, Presence, SourceTree, shared_folders
from tokendiet.languages.c.conditions import presence_under
from tokendiet.languages.c.directives import Condition
from tokendiet.languages.c.expansion import Expander, Macro, tokens_of
from tokendiet.languages.c.includes import HEADERS, is_port
from tokendiet.languages.c.library import SYSTEM_HEADERS, is_fallback, is_library_function
from tokendiet.languages.c.translation import Sources, Translation
from tokendiet.languages.c.usual_build import guessed, is_setting, predefined

MAX_INCLUDERS = 500  # the nearest files, which are searched for those that include a template
MAX_TRANSLATIONS = 200  # that are kept
INCLUDERS = (*HEADERS, ".c", ".cc", ".cpp", ".cxx")
JOINERS = {True: "&&", False: "||"}  # by the value that the whole has only if each part has it

_windows_path = re.compile(r"(?i)(^|[/_-])win(32|64|dows)?([/_.-]|$)")
_required_name = re.compile(r"\s*(!?)\s*defined\s*\(?\s*(\w+)\s*\)?\s*")


class Context(NamedTuple):
    """What must be so wherever a line is built."""

    conditions: tuple[Condition, ...]
    is_elsewhere: bool  # it is for another system than Linux


class CPreprocessor:
    def __init__(self, tree: SourceTree, modules: Modules, *, is_cpp: bool = False) -> None:
        self._tree = tree
        self._is_cpp = is_cpp
        self._sources = Sources(tree, modules)
        self._translations: dict[str, Translation] = {}
        self._contexts: dict[tuple[str, tuple[Condition, ...]], Context] = {}
        self._presences: dict[tuple[str, Condition, Context], Presence] = {}

    def presence(self, definition: Occurrence, use: Occurrence) -> Presence:
        presence = Presence.CERTAIN
        for condition in self._conditions(definition):
            key = (definition.path, condition, self._context(use))
            if key not in self._presences:
                self._presences[key] = self._presence(*key)
            presence = min(presence, self._presences[key])
            if presence == Presence.NEVER:
                break
        return presence

    def is_stand_in(self, definition: Occurrence, use: Occurrence, is_macro: bool) -> bool:
        """Most calls come here, so files are read only for names that could be a library's."""
        name = definition.name
        looks_borrowed = is_library_function(name) or (is_macro and not name.isupper())
        if not looks_borrowed and definition.path != use.path:
            return False
        if definition.path != use.path and is_fallback(name, definition.path) and self._has_system_library(use):
            return True
        presence = self.presence(definition, use)
        if presence != Presence.UNLIKELY:
            return presence == Presence.NEVER
        # In code that is itself optional, the option may bring the definition.
        if self.presence(use, use._replace(line=0)) < Presence.LIKELY:
            return False
        # #ifndef HAVE_STRTOK_R
        is_available = re.compile(rf"HA(?:VE|S)_(?:DECL_)?{re.escape(name.upper())}\b")
        return looks_borrowed or any(is_available.search(each.expression) for each in self._conditions(definition))

    def templates(self, origin: str) -> Sequence[str]:
        nearest = self._sources.nearest(origin)
        return [path for path in nearest if path == origin or not self._sources.directives(path).is_read_once]

    def spellings(self, definitions: Sequence[Occurrence]) -> Mapping[Occurrence, Sequence[str]]:
        patterns = [each for each in definitions if "(" in each.name or each.name.isupper()]
        if not patterns:
            return {}
        path = patterns[0].path
        roots = self._includers(path) or [path]
        translations = [Translation(self._sources, root, is_cpp=self._is_cpp, also=[path]) for root in roots]
        return {pattern: _spellings(pattern, translations) for pattern in patterns}

    def _has_system_library(self, use: Occurrence) -> bool:
        """A kernel does not include the system's headers, and a C library has its own."""
        if self._context(use).is_elsewhere:
            return False
        for path in self._sources.nearest(use.path):
            own = self._sources.included(path)
            if any(each.text in SYSTEM_HEADERS and each.line not in own for each in self._sources.directives(path).all):
                return True
        return False

    def _includers(self, path: str) -> list[str]:
        if self._sources.directives(path).is_read_once:
            return []
        sources = sorted(each for each in self._tree.paths if each.endswith(INCLUDERS))
        nearest = nlargest(MAX_INCLUDERS, sources, key=lambda each: shared_folders(path, each))
        mentioning = [each for each in nearest if posixpath.basename(path) in self._tree.read(each)]
        return [each for each in mentioning if path in self._sources.included(each).values()]

    def _conditions(self, at: Occurrence) -> tuple[Condition, ...]:
        return self._sources.directives(at.path).conditions_at(at.line)

    def _context(self, use: Occurrence) -> Context:
        conditions = self._conditions(use)
        key = (use.path, conditions)
        if key not in self._contexts:
            if _windows_path.search(use.path):
                conditions += (Condition("defined _WIN32", holds=True, line=0),)
            is_elsewhere = is_port(use.path) or any(map(_asks_for_other_system, conditions))
            self._contexts[key] = Context(conditions, is_elsewhere)
        return self._contexts[key]

    def _presence(self, path: str, condition: Condition, context: Context) -> Presence:
        for given in context.conditions:
            if given.expression == condition.expression:
                return Presence.CERTAIN if given.holds == condition.holds else Presence.NEVER
        assumed = _assumed_macros(context.conditions)
        elsewhere = context.is_elsewhere

        def macro(name: str) -> Macro:
            if known := assumed.get(name) or predefined(name, is_cpp=self._is_cpp, elsewhere=elsewhere):
                return known
            if is_setting(name):
                return guessed(name)
            found = next(self._translation(path).macros_at(path, condition.line))(name)
            return found._replace(is_sure=found.is_sure and not elsewhere)

        return presence_under(condition, macro)

    def _translation(self, root: str) -> Translation:
        if root not in self._translations:
            if len(self._translations) >= MAX_TRANSLATIONS:
                self._translations.clear()
            self._translations[root] = Translation(self._sources, root, is_cpp=self._is_cpp)
        return self._translations[root]


def _spellings(pattern: Occurrence, translations: list[Translation]) -> list[str]:
    names = set()
    for translation in translations:
        for macros in translation.macros_at(pattern.path, pattern.line):
            names.add(" ".join(Expander(macros).expand(tokens_of(pattern.name))))
    return sorted(name for name in names if name.isidentifier() and name != pattern.name)


def _assumed_macros(conditions: tuple[Condition, ...]) -> dict[str, Macro]:
    """Each part of a true `a && b` is true, and each part of a false `a || b` is false."""
    assumed = {}
    for condition in conditions:
        if JOINERS[not condition.holds] in condition.expression:
            continue
        parts = condition.expression.split(JOINERS[condition.holds])
        for test in filter(None, map(_required_name.fullmatch, parts)):
            is_defined = condition.holds != bool(test[1])
            assumed[test[2]] = Macro("1" if is_defined else None)
    return assumed


def _asks_for_other_system(condition: Condition) -> bool:
    """Whether Linux alone rules it out."""

    def macro(name: str) -> Macro:
        return predefined(name, is_cpp=True) or Macro(None, is_sure=False)

    return presence_under(condition, macro) == Presence.NEVER
