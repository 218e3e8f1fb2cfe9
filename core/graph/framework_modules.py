"""A pack's `Modules`, with the rules of the frameworks in use before its own."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from tokendiet.core.graph.in_use import FrameworksInUse
from tokendiet.core.interfaces.language import Language
from tokendiet.core.interfaces.modules import Candidate, Module, ModuleRules, Modules, SourceTree

T = TypeVar("T")


def modules_of(language: Language, pack: Modules, frameworks: FrameworksInUse) -> Modules:
    tree = pack.tree
    rules = {}
    for framework in frameworks.with_module_rules(language.name):
        with frameworks.guarding(framework.name):
            rules[framework.name] = framework.modules[language.name](tree, pack)
    if not rules:
        return pack
    return _WithRules(tree, pack, rules, frameworks)


def tells_own_names(modules: Modules) -> bool:
    """Whether `looks_own` can ever be true."""
    if isinstance(modules, _WithRules):
        modules = modules.pack
    return type(modules).looks_own is not Modules.looks_own


class _WithRules(Modules):
    def __init__(
        self, tree: SourceTree, pack: Modules, rules: dict[str, ModuleRules], frameworks: FrameworksInUse
    ) -> None:
        super().__init__(tree)
        self.pack = pack
        self._rules = rules  # by framework
        self._frameworks = frameworks

    def find(self, name: str, origin: str, nesting: Sequence[str]) -> Module | None:
        if found := self._answers(lambda rules: rules.find(name, origin, nesting)):
            return found[0]
        return self.pack.find(name, origin, nesting)

    def root(self, name: str, origin: str) -> Module | None:
        if found := self._answers(lambda rules: rules.root(name, origin)):
            return found[0]
        return self.pack.root(name, origin)

    def providers(self, origin: str) -> Sequence[str]:
        added = self._answers(lambda rules: list(rules.providers(origin)))
        return [path for paths in (*added, self.pack.providers(origin)) for path in paths]

    def implicit(self, origin: str) -> Sequence[str]:
        added = self._answers(lambda rules: list(rules.implicit(origin)))
        return [name for names in (*added, self.pack.implicit(origin)) for name in names]

    def submodule(self, module: Module, name: str) -> Module | None:
        return self.pack.submodule(module, name)

    def looks_own(self, name: str, origin: str) -> bool:
        return self.pack.looks_own(name, origin)

    def siblings(self, origin: str) -> Module | None:
        return self.pack.siblings(origin)

    def choose(self, origin: str, candidates: Sequence[Candidate]) -> Sequence[Candidate]:
        return self.pack.choose(origin, candidates)

    def distance(self, origin: str, path: str) -> int | None:
        return self.pack.distance(origin, path)

    def _answers(self, ask: Callable[[ModuleRules], T | None]) -> list[T]:
        answers = []
        for framework, rules in self._rules.items():
            with self._frameworks.guarding(framework):
                if answer := ask(rules):
                    answers.append(answer)
        return answers
