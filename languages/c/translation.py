"""Follows the directives of a file and of what it includes, and remembers what each macro was at each moment."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from operator import attrgetter
from typing import NamedTuple

from tokendiet.core.plugins.language import Modules, Presence, SourceTree
from tokendiet.languages.c.conditions import opposite, presence_under
from tokendiet.languages.c.directives import OPENING, Directive, Directives, condition_of
from tokendiet.languages.c.expansion import Macro, Macros, defined_name, read_macro
from tokendiet.languages.c.usual_build import guessed, predefined

MAX_FILES = 40  # the nearest of those that a file includes, which is where its settings are
MAX_INCLUSIONS = 200
MAX_DEPTH = 16

Moment = int  # how many directives have been read


class Sources:
    """The directives of the repository's files, each read once."""

    def __init__(self, tree: SourceTree, modules: Modules) -> None:
        self._tree = tree
        self._modules = modules
        self._directives: dict[str, Directives] = {}
        self._included: dict[str, dict[int, str]] = {}

    def directives(self, path: str) -> Directives:
        if path not in self._directives:
            self._directives[path] = Directives(self._tree.read(path))
        return self._directives[path]

    def included(self, path: str) -> dict[int, str]:
        """The repository's files that it includes, by line."""
        if path not in self._included:
            self._included[path] = found = {}
            for directive in self.directives(path).all:
                if directive.keyword != "include" or not directive.text.startswith(('"', "<")):
                    continue
                module = self._modules.find(directive.text.strip('"<>'), path, ())
                if module and module.files:
                    found[directive.line] = module.files[0]
        return self._included[path]

    def nearest(self, root: str) -> list[str]:
        """The file, and then what it includes, breadth first."""
        order = [root]
        for path in order:
            if len(order) < MAX_FILES:
                order += [each for each in dict.fromkeys(self.included(path).values()) if each not in order]
        return order[:MAX_FILES]


class Change(NamedTuple):
    """A `#define` or an `#undef`."""

    moment: Moment
    directive: Directive
    is_sure: bool


class Branch(NamedTuple):
    presence: Presence
    rest: Presence  # of the group's later branches together


class Translation:
    def __init__(self, sources: Sources, root: str, *, is_cpp: bool, also: Sequence[str] = ()) -> None:
        """`also` names files to follow however far they are."""
        self._sources = sources
        self._is_cpp = is_cpp
        self._followed = {*sources.nearest(root), *also}
        self._changes: dict[str, list[Change]] = defaultdict(list)
        self._inclusions: dict[str, list[list[Moment]]] = defaultdict(list)  # the moments at, and after, its directives
        self._now: Moment = 0
        self._count = 0
        self._include(root, Presence.CERTAIN, depth=0)

    def macros_at(self, path: str, line: int) -> Iterator[Macros]:
        """For each time that the file is included."""
        position = bisect_right(self._sources.directives(path).lines, line)
        for moments in self._inclusions.get(path, ()):
            yield partial(self._macro, moments[position])

    def _macro(self, moment: Moment, name: str) -> Macro:
        if known := predefined(name, is_cpp=self._is_cpp):
            return known
        changes = self._changes.get(name, [])
        made = bisect_right(changes, moment, key=attrgetter("moment"))
        if not made:
            return guessed(name)
        change = changes[made - 1]
        if change.directive.keyword == "undef":
            return Macro(None, is_sure=change.is_sure)
        return read_macro(change.directive.text, is_sure=change.is_sure)

    def _include(self, path: str, presence: Presence, depth: int) -> None:
        if path not in self._followed or depth > MAX_DEPTH or self._count >= MAX_INCLUSIONS:
            return
        directives = self._sources.directives(path)
        if directives.is_read_once and path in self._inclusions:
            return
        self._count += 1
        moments = [self._now]
        self._inclusions[path].append(moments)
        branches = [Branch(presence, Presence.NEVER)]
        for directive in directives.all:
            self._now += 1
            here = branches[-1].presence
            if directive is directives.guard:
                branches.append(Branch(here, Presence.NEVER))
            elif directive.keyword in OPENING:
                branches.append(self._branch(directive, here))
            elif directive.keyword == "endif" and len(branches) > 1:
                branches.pop()
            elif directive.keyword.startswith("el") and len(branches) > 1:
                branches[-1] = self._branch(directive, branches[-1].rest)
            elif here >= Presence.LIKELY:
                self._obey(path, directive, here, depth)
            moments.append(self._now)

    def _branch(self, directive: Directive, reached: Presence) -> Branch:
        if directive.keyword == "else":
            return Branch(reached, Presence.NEVER)
        if reached < Presence.LIKELY:
            return Branch(reached, reached)
        taken = presence_under(condition_of(directive), partial(self._macro, self._now))
        return Branch(min(reached, taken), min(reached, opposite(taken)))

    def _obey(self, path: str, directive: Directive, presence: Presence, depth: int) -> None:
        if directive.keyword in ("define", "undef"):
            change = Change(self._now, directive, is_sure=presence == Presence.CERTAIN)
            self._changes[defined_name(directive.text)].append(change)
        elif directive.keyword == "include" and (included := self._sources.included(path).get(directive.line)):
            self._include(included, presence, depth + 1)
