"""What an import gives: a module, or a name in one. The pack's `Modules` says which files a module's name means."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from tokendiet.core import facts as f
from tokendiet.core.facts.expressions import DefinitionId, Want
from tokendiet.core.graph.resolve.values import External, ModuleValue, Named, Namespace, Union, Value
from tokendiet.core.graph.symbols import Unit
from tokendiet.core.interfaces.language import Language
from tokendiet.core.interfaces.modules import Module, Modules

if TYPE_CHECKING:
    from tokendiet.core.graph.resolve.resolver import Resolver


class Imports:
    def __init__(self, resolver: Resolver) -> None:
        self._resolver = resolver
        self._snapshot = resolver.snapshot
        self._linked_modules: dict[str, Modules] = {}

    def module(self, unit: Unit, name: str, scope: DefinitionId) -> Value:
        """`import shop.cart`."""
        nesting = []
        if scope and (namespace := f.namespace_of(unit.facts, scope)):
            nesting = [part for part in namespace.split(".") if part]
        module = self._find(unit.language, lambda modules: modules.find(name, unit.path, nesting))
        if module is None:
            return External(name)
        return self.open(unit, module)

    def unresolved(self, language: Language, path: str, names: Iterable[str]) -> list[str]:
        """Those of a file's imports that look like the repository's own, and that lead to no file."""
        modules = self._snapshot.modules(language)
        return [name for name in names if not self._exists(language, path, name) and modules.looks_own(name, path)]

    def _exists(self, language: Language, path: str, name: str) -> bool:
        return self._find(language, lambda modules: modules.find(name, path, ())) is not None

    def open(self, unit: Unit, module: Module) -> Value:
        """Follows the module's path of names, from its files or else from the root namespace."""
        value: Value
        if module.files or module.folder is not None:
            value = ModuleValue(module._replace(path=()))
        else:
            value = Namespace(unit.family, "")
        for name in module.path:
            value = self._resolver.members.lookup(value, name, "type", unit)
        return value

    def imported_name(self, unit: Unit, source: Value, name: str) -> Value:
        """`from source import name`."""
        # Rust: use table::Row, where `table` is a function too
        if type(source) is Union and source.exhaustive:
            modules = [option for option in source.options if type(option) is ModuleValue]
            if len(modules) == 1 and all(type(option) in (ModuleValue, Named) for option in source.options):
                source = modules[0]
        if type(source) is ModuleValue:
            # In shop/__init__.py, `from . import cart` means the submodule, not the name that this very line binds.
            if source.module.files == (unit.path,) and (submodule := self._submodule(source, name, unit)):
                return submodule
            # JavaScript: import cart from "./cart"
            if name == "default":
                return self.default_export(source) or source
        return self._resolver.members.lookup(self._resolver.read(source), name, "import", unit)

    def implicitly_imported(self, unit: Unit, name: str, want: Want) -> Value:
        """A name from the modules that a file sees without an import of its own."""
        for module_name in self._snapshot.modules(unit.language).implicit(unit.path):
            found = self._resolver.members.lookup(self.module(unit, module_name, 0), name, want, unit)
            if found is not None and type(found) is not External:
                return found
        return None

    def member(self, module: ModuleValue, name: str, want: Want, origin: Unit | None) -> Value:
        """`shop.cart`: a name in the module, or else a submodule."""
        found = self._resolver.wildcards.inside(module, name, want)
        if found is None and origin:
            return self._submodule(module, name, origin)
        return found

    def default_export(self, value: ModuleValue) -> Value:
        """`export default cart`, or `module.exports = cart`."""
        if not value.module.files:
            return None
        unit = self._snapshot.unit(value.module.files[0])
        if unit and (bindings := unit.facts.exports.get("default")):
            return self._resolver.names.merge(unit, bindings, "value")
        return None

    def _submodule(self, parent: ModuleValue, name: str, origin: Unit) -> ModuleValue | None:
        if submodule := self._find(origin.language, lambda modules: modules.submodule(parent.module, name)):
            return ModuleValue(submodule)
        return None

    def _find(self, language: Language, search: Callable[[Modules], Module | None]) -> Module | None:
        """Among the files as they are listed, and else through symbolic links."""
        module = search(self._snapshot.modules(language))
        linked = self._snapshot.linked_tree
        if linked is None:
            return module
        if module is None:
            if language.name not in self._linked_modules:
                self._linked_modules[language.name] = self._snapshot.linked_modules(language, linked)
            module = search(self._linked_modules[language.name])
        if module is None:
            return None
        return linked.real_module(module)
