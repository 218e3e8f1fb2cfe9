"""The `Modules` of a group. Each member has a pack's own, and files outside all members have one that sees all."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import partial
from typing import NamedTuple

from tokendiet.core.base.repositories import Repositories
from tokendiet.core.graph.framework_modules import modules_of
from tokendiet.core.graph.group.member_tree import MemberTree
from tokendiet.core.graph.group.requirements import Requirements
from tokendiet.core.graph.in_use import FrameworksInUse
from tokendiet.core.interfaces.language import Language
from tokendiet.core.interfaces.modules import Candidate, Module, Modules, SourceTree


class Member(NamedTuple):
    tree: MemberTree
    pack: Modules
    modules: Modules  # the pack's, with the frameworks' rules


class GroupModules(Modules):
    def __init__(
        self,
        language: Language,
        tree: SourceTree,
        repositories: Repositories,
        member_trees: Mapping[str, MemberTree],
        frameworks: FrameworksInUse,
    ) -> None:
        super().__init__(tree)
        self._language = language
        self._prefix_of = repositories.member_prefix
        self._trees = member_trees
        self._frameworks = frameworks
        self._members: dict[str, Member] = {}
        self._offers: dict[tuple[str, str], list[Module]] = {}
        self.whole = modules_of(language, language.modules(tree), frameworks)
        self.requirements = Requirements(member_trees, lambda prefix: self._member(prefix).pack)

    def find(self, name: str, origin: str, nesting: Sequence[str]) -> Module | None:
        if member := self._member_with(origin):
            return member.tree.module_from_root(member.modules.find(name, member.tree.from_member(origin), nesting))
        return self.whole.find(name, origin, nesting)

    def submodule(self, module: Module, name: str) -> Module | None:
        place = module.files[0] if module.files else f"{module.folder}/"
        if member := self._member_with(place):
            return member.tree.module_from_root(member.modules.submodule(member.tree.module_from_member(module), name))
        return self.whole.submodule(module, name)

    def looks_own(self, name: str, origin: str) -> bool:
        if member := self._member_with(origin):
            return member.modules.looks_own(name, member.tree.from_member(origin))
        return self.whole.looks_own(name, origin)

    def siblings(self, origin: str) -> Module | None:
        if member := self._member_with(origin):
            return member.tree.module_from_root(member.modules.siblings(member.tree.from_member(origin)))
        return self.whole.siblings(origin)

    def providers(self, origin: str) -> Sequence[str]:
        if member := self._member_with(origin):
            return list(map(member.tree.from_root, member.modules.providers(member.tree.from_member(origin))))
        return self.whole.providers(origin)

    def implicit(self, origin: str) -> Sequence[str]:
        if member := self._member_with(origin):
            return member.modules.implicit(member.tree.from_member(origin))
        return self.whole.implicit(origin)

    def root(self, name: str, origin: str) -> Module | None:
        if member := self._member_with(origin):
            return member.tree.module_from_root(member.modules.root(name, member.tree.from_member(origin)))
        return self.whole.root(name, origin)

    def choose(self, origin: str, candidates: Sequence[Candidate]) -> Sequence[Candidate]:
        """Those of its own repository, else of the nearest that it needs. Without a manifest, of the only other."""
        own = self._prefix_of(origin)
        if not own:
            return self.whole.choose(origin, candidates)
        by_member = defaultdict(list)
        for candidate in candidates:
            by_member[self._prefix_of(candidate.path)].append(candidate)
        if chosen := self._chosen(self._member(own), origin, by_member.pop(own, [])):
            return chosen
        if not by_member:
            return []
        others = list(self.requirements.of(own))
        if len(by_member) == 1 and self.requirements.are_unknown(own):
            others = list(by_member)
        for other in others:
            if chosen := self._chosen(self._member(own), origin, by_member.get(other, [])):
                return chosen
        return []

    def distance(self, origin: str, path: str) -> int | None:
        if member := self._member_with(origin):
            return member.modules.distance(member.tree.from_member(origin), member.tree.from_member(path))
        return self.whole.distance(origin, path)

    def _chosen(self, member: Member, origin: str, candidates: Sequence[Candidate]) -> list[Candidate]:
        if not candidates:
            return []
        seen_from_it = [each._replace(path=member.tree.from_member(each.path)) for each in candidates]
        chosen = member.modules.choose(member.tree.from_member(origin), seen_from_it)
        return [each._replace(path=member.tree.from_root(each.path)) for each in chosen]

    def _offered_to(self, prefix: str, name: str) -> list[Module]:
        """What the other members have under a module name, those that it needs first."""
        if (prefix, name) not in self._offers:
            needed = self.requirements.of(prefix)
            others = [*needed, *(other for other in self._trees if other != prefix and other not in needed)]
            offers = []
            for other in others:
                member = self._member(other)
                if module := member.tree.module_from_root(member.pack.offered(name, needed.get(other, ()))):
                    offers.append(self._trees[prefix].module_from_member(module))
            self._offers[prefix, name] = offers
        return self._offers[prefix, name]

    def _member_with(self, path: str) -> Member | None:
        prefix = self._prefix_of(path)
        return self._member(prefix) if prefix else None

    def _member(self, prefix: str) -> Member:
        if prefix not in self._members:
            tree = self._trees[prefix]
            pack = self._language.modules(tree)
            pack.ask_others = partial(self._offered_to, prefix)
            self._members[prefix] = Member(tree, pack, modules_of(self._language, pack, self._frameworks))
        return self._members[prefix]
