"""Lowers the types that definitions name: parameters, results, supertypes, bounds and what extensions extend."""

from tree_sitter import Node

from tokendiet.core.extract.captures import arguments_of, one
from tokendiet.core.extract.definition_matches import DefinitionMatch
from tokendiet.core.extract.definitions import Definitions
from tokendiet.core.extract.draft import Draft
from tokendiet.core.extract.lowering import Lowering
from tokendiet.core.extract.macros import record_expansions
from tokendiet.core.extract.nodes import NodeId, items
from tokendiet.core.extract.receivers import receiver_of
from tokendiet.core.extract.scope_building import ScopedDefinitions
from tokendiet.core.extract.scopes import FILE, Scope
from tokendiet.core.facts import expressions as e
from tokendiet.core.facts.expressions import DefinitionId, ExpressionId


def lower_definition_types(lowering: Lowering, definitions: Definitions, scoped: ScopedDefinitions) -> None:
    draft = lowering.draft
    supertypes = Supertypes(lowering)
    for scope, found in scoped.items():
        _lower_scoped(lowering, supertypes, scope, found)
    # cart.apply { ... }
    for scope in draft.scopes.ordered:
        if scope.has_receiver:
            draft.definitions[scope.container].type = receiver_of(lowering, scope)
    # impl Cart {}
    for index, target in definitions.extension_targets.items():
        container = draft.scopes.at(target.start_byte).container
        named = _looked_up_outside(draft, lowering.lower(target, "type"), container)
        draft.definitions[index].type = _looked_up_outside(draft, named, index)
    # <T extends Item = Book>
    for index, found in definitions.type_parameters.items():
        draft.definitions[index].supertypes = lowering.lower_all(found.supertypes(), "type")
        draft.definitions[index].type = lowering.lower(one(found.captures, "type"), "type")
    _lower_bounds(lowering)
    record_expansions(lowering)


class Supertypes:
    """A supertype is captured with its definition, or by a pattern of its own from inside the definition."""

    def __init__(self, lowering: Lowering) -> None:
        self._lowering = lowering
        self._inside: dict[Scope, list[Node]] = {}
        self._mixins: set[Node] = set()
        self._type_arguments: dict[NodeId, list[Node]] = {}  # where the grammar keeps them beside the supertype
        for match in lowering.draft.matches["supertype"]:
            node = match.node
            scopes = lowering.draft.scopes.at(node.start_byte).outwards()
            around = next(scope for scope in scopes if scope.node != node)
            self._inside.setdefault(around, []).extend(self._parts(node))
            if "mixin" in match.pattern.settings:
                self._mixins.add(node)
            if type_arguments := arguments_of(match.captures):
                self._type_arguments[node.id] = type_arguments

    def lower(self, scope: Scope, found: DefinitionMatch) -> e.Expressions:
        """Also records each as a reference."""
        nodes = found.supertypes() + self._inside.get(scope, [])
        if not nodes:
            return ()
        lowered = [self._inherit(node, scope) for node in sorted(set(nodes), key=self._lookup_order)]
        return tuple(supertype for supertype in lowered if supertype != e.UNKNOWN)

    def _lookup_order(self, node: Node) -> int:
        """Mixins come first, from the last one written."""
        if node in self._mixins:
            return -node.start_byte
        return node.start_byte

    def _parts(self, node: Node) -> list[Node]:
        """The types that `A & B` joins, or else the type itself."""
        form = self._lowering.type_forms.get(node.id)
        if form is None or form.pattern.role != "type.either":
            return [node]
        joined = form.captures.get("value") or items(node)
        return [part for each in joined for part in self._parts(each)]

    def _inherit(self, node: Node, scope: Scope) -> ExpressionId:
        lowering = self._lowering
        applied = lowering.with_type_arguments(lowering.lower(node, "type"), self._type_arguments.get(node.id, []))
        supertype = _looked_up_outside(lowering.draft, applied, scope.owner)
        if name := lowering.name_of(node):
            lowering.draft.refer(name, supertype, "inherit", scope)
        return supertype


def _lower_scoped(lowering: Lowering, supertypes: Supertypes, scope: Scope, found: DefinitionMatch) -> None:
    draft = lowering.draft
    definition = draft.definitions[scope.owner]
    definition.parameters = lowering.lower_all(scope.parameter_types, "type")
    definition.type = lowering.result_of(scope)
    definition.supertypes = supertypes.lower(scope, found)
    # enum Colour {}, which extends `Enum` without saying so
    if implied := found.settings.get("extends"):
        definition.supertypes += (lowering.built_in(implied),)
    # attr_reader :total, which returns `@total`
    if prefix := found.settings.get("reads"):
        instance = draft.add(e.Self(definition.parent))
        definition.type = draft.add(e.Member(instance, prefix + definition.name, "value"))


def _lower_bounds(lowering: Lowering) -> None:
    """`where T: Item`."""
    draft = lowering.draft
    for match in draft.matches["bound"]:
        name = match.captures["name"][0]
        bounded = draft.expressions[lowering.locals.resolve(draft.text(name), name.start_byte, "type")]
        if type(bounded) is e.Defined:
            draft.definitions[bounded.definition].supertypes += lowering.lower_all(items(match.node), "type")


def _looked_up_outside(draft: Draft, expression: ExpressionId, container: DefinitionId) -> ExpressionId:
    """A class's supertype is looked up around the class, since what is inside depends on the supertype."""
    found = draft.expressions[expression]
    if type(found) is e.Name and found.scope == container and container != FILE:
        return draft.add(e.Name(found.name, draft.definitions[container].parent, found.want))
    if type(found) is e.InstanceOf:
        named = _looked_up_outside(draft, found.type, container)
        arguments = tuple(_looked_up_outside(draft, argument, container) for argument in found.type_arguments)
        return draft.add(e.InstanceOf(named, arguments))
    if type(found) is e.Member:
        return draft.add(e.Member(_looked_up_outside(draft, found.receiver, container), found.name, found.want))
    return expression
