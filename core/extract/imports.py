"""Binds a file's imports and exports."""

from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from tokendiet.core.extract.captures import QueryMatch, one
from tokendiet.core.extract.draft import Draft
from tokendiet.core.extract.lowering import Lowering
from tokendiet.core.extract.nodes import NodeId
from tokendiet.core.extract.scopes import Binding, Scope
from tokendiet.core.facts import expressions as e
from tokendiet.core.facts.expressions import ExpressionId
from tokendiet.core.interfaces.modules import split_name
from tokendiet.core.interfaces.syntax import Import


class MatchedImport(NamedTuple):
    imported: Import
    match: QueryMatch


def read_package(draft: Draft) -> None:
    """`package shop.carts`."""
    clauses = draft.matches["package"]
    if clauses and "chained" not in clauses[0].pattern.settings:
        clauses = clauses[:1]
    draft.package = ".".join(part for clause in clauses for part in split_name(draft.text(clause.node)))


def bind_imports(draft: Draft) -> None:
    for_other_platforms = []
    for found in _imports(draft):
        if _is_last_resort(draft, found.match):
            for_other_platforms.append(found)
        else:
            _bind(draft, found.imported, found.match)
    for found in for_other_platforms:
        _bind(draft, found.imported, found.match)


def _imports(draft: Draft) -> Iterator[MatchedImport]:
    seen: set[NodeId] = set()  # several patterns may match one import
    for match in draft.matches["import"] + draft.matches["import.all"]:
        subject = one(match.captures, "name") or one(match.captures, "from") or match.node
        bound = one(match.captures, "alias") or subject
        if bound.id not in seen:
            seen.update((bound.id, subject.id))
            yield MatchedImport(_read(draft, match), match)
            _claim_aliases(draft, match)
    if read_imports := draft.language.syntax.read_imports:
        for match in draft.matches["import.custom"]:
            for imported in read_imports(match.node):
                yield MatchedImport(imported, match)


def bind_exports(lowering: Lowering) -> None:
    """`export {load as read}`."""
    draft = lowering.draft
    for match in draft.matches["export"]:
        value = match.captures["value"][0]
        written = one(match.captures, "alias") or value
        name = match.pattern.settings.get("name") or draft.text(written)
        expression = lowering.lower(value)
        draft.export(name, expression)
        draft.note_alias(name, expression, local=False)
        _claim_aliases(draft, match)
        if token := lowering.name_of(value):
            draft.refer(token, expression, "import", draft.top)


def _is_last_resort(draft: Draft, match: QueryMatch) -> bool:
    """An import for other platforms binds only the names that nothing else does."""
    return not draft.language.semantics.external_fallbacks and draft.modifiers.is_conditional(match.node.start_byte)


def _claim_aliases(draft: Draft, match: QueryMatch) -> None:
    for alias in match.captures.get("alias", ()):
        draft.claimed.add(alias.start_byte)


def _read(draft: Draft, match: QueryMatch) -> Import:
    module = _module_name(draft, match)
    name = one(match.captures, "name")
    path: tuple[str, ...] = ()
    if fixed := match.pattern.settings.get("name"):
        path = (fixed,)
    elif name:
        path = split_name(draft.text(name))

    # from shop import *
    if match.pattern.role == "import.all":
        return Import(None, module, path)
    # from shop import load as read
    if alias := one(match.captures, "alias"):
        return Import(draft.text(alias), module, path, name or alias)
    # from shop import load
    if path:
        return Import(path[-1], module, path, name)
    # import "example.com/shop"
    import_alias = draft.language.syntax.import_alias
    if import_alias and module:
        return Import(import_alias(module), module)
    return Import("", module)


def _module_name(draft: Draft, match: QueryMatch) -> str | None:
    settings = match.pattern.settings
    if source := one(match.captures, "from"):
        prefix = settings.get("prefix") or ""
        return prefix + draft.text(source).strip("\"'`<>")
    # use Shop\Cart;
    if "absolute" in settings:
        return ""
    return None


def _bind(draft: Draft, imported: Import, match: QueryMatch) -> None:
    if imported.module is None and not imported.path:
        return
    node = match.node
    scope = draft.scopes.at(node.start_byte)
    # mod carts;: the import is also a definition, and binds the name around it
    if scope.node == node and scope.parent:
        scope = scope.parent
    expression = _lower(draft, imported, node, scope)
    if imported.at:
        draft.refer(imported.at, expression, "import", scope)
    if imported.alias is None:
        _bind_wildcard(draft, expression, match, scope)
    elif imported.alias:
        # `import numpy as np` renames nothing, unless a module can stand for its default export.
        if imported.path or draft.language.semantics.explicit_exports:
            draft.note_alias(imported.alias, expression, local=_stays_in_file(draft, match, scope))
        _bind_name(draft, imported.alias, expression, match, scope)


def _lower(draft: Draft, imported: Import, node: Node, scope: Scope) -> ExpressionId:
    if imported.module is None:
        first, *members = imported.path
        expression = draft.add(e.Name(first, scope.container, "import"))
    else:
        members = list(imported.path)
        expression = draft.module(imported.module, node)
    for name in members:
        expression = draft.add(e.Member(expression, name, "import"))
    return expression


def _stays_in_file(draft: Draft, match: QueryMatch, scope: Scope) -> bool:
    """Whether other files cannot import the name from this one."""
    if not scope.holds_members:
        return True
    return draft.language.semantics.explicit_exports and "exported" not in match.pattern.settings


def _bind_wildcard(draft: Draft, expression: ExpressionId, match: QueryMatch, scope: Scope) -> None:
    # export * from "./cart"
    if "exported" in match.pattern.settings:
        draft.reexports.append(expression)
        return
    if "outermost" in match.pattern.settings:
        scope = draft.top
    container = scope.container
    # fn total(&self) { use Size::*; }: no bare name is looked up in the class around it
    if draft.language.semantics.members_in_scope == "never":
        container = draft.namespace_around(container)
    definition = draft.definitions[container]
    if _is_last_resort(draft, match):  # later wildcards hide earlier ones
        definition.wildcards = (expression, *definition.wildcards)
    else:
        definition.wildcards += (expression,)


def _bind_name(draft: Draft, name: str, expression: ExpressionId, match: QueryMatch, scope: Scope) -> None:
    # export {load} from "./cart"
    if "exported" in match.pattern.settings:
        draft.export(name, expression)
    elif scope.holds_members:
        members = draft.definitions[scope.owner].names or {}
        is_outranked = name in members and _is_last_resort(draft, match)
        if expression not in members.get(name, ()) and not is_outranked:
            draft.bind_member(scope.owner, name, expression)
    else:
        scope.bind(name, Binding(match.node.start_byte, expression, is_variable=False))
