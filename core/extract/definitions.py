"""Records a file's definitions, and binds their names."""

from tree_sitter import Node

from tokendiet.core import facts as f
from tokendiet.core.extract.captures import one
from tokendiet.core.extract.definition_matches import DefinitionMatch
from tokendiet.core.extract.describe import Describer
from tokendiet.core.extract.lowering import Lowering
from tokendiet.core.extract.nodes import first_line, last_line
from tokendiet.core.extract.scope_building import ScopedDefinitions
from tokendiet.core.extract.scopes import FILE, Binding, Scope
from tokendiet.core.facts import expressions as e
from tokendiet.core.facts.expressions import DefinitionId, ExpressionId
from tokendiet.core.interfaces.modules import split_name

MAX_TITLE = 100


class Definitions:
    def __init__(self, lowering: Lowering) -> None:
        draft = self._draft = lowering.draft
        self._lowering = lowering
        self._describer = Describer(draft.source, draft.language.syntax.comments)
        # These have types that can be lowered only later.
        self.extension_targets: dict[DefinitionId, Node] = {}
        self.type_parameters: dict[DefinitionId, DefinitionMatch] = {}

    def declare(self, scoped: ScopedDefinitions, type_parameters: list[DefinitionMatch]) -> None:
        """Also gives each scope its owner and container."""
        draft = self._draft
        for scope in draft.scopes.ordered:
            outer = scope.parent or draft.top
            scope.owner = outer.owner
            scope.container = outer.container
            if found := scoped.get(scope):
                self._declare(found, scope, outer)
            # cart.apply { total() }: names inside are looked up as if in an extension of the receiver
            if scope.has_receiver:
                scope.container = draft.define_synthetic("", "extension", scope.container, first_line(scope.node))
        for found in type_parameters:
            if found.name:
                self._declare_type_parameter(found, found.name)

    def add(self, found: DefinitionMatch, name: Node | None, kind: f.Kind, parent: DefinitionId) -> DefinitionId:
        """Records a definition without binding its name."""
        draft = self._draft
        captures = found.captures
        extent = one(captures, "extent") or found.node
        start = line = first_line(extent)
        text = ""
        if name:
            draft.claimed.add(name.start_byte)
            line = first_line(name)
            text = draft.text(name)
        if found.settings:
            text = found.settings.get("name") or text
            text += found.settings.get("suffix") or ""
        inherited = draft.definitions[parent].flags & f.TEST
        flags = found.flags | draft.modifiers.flags_of(found.node) | inherited
        definition = f.Definition(text, kind, parent, line, start, max(start, last_line(extent)), flags=flags)
        if text and kind != "type-parameter":
            whole = kind in ("function", "method")
            definition.signature = self._describer.signature(found.node, name, one(captures, "body"), whole=whole)
            definition.doc = self._describer.doc(one(captures, "doc"), start)
        else:
            definition.flags |= f.HIDDEN
        return draft.define(definition)

    def export(self, found: DefinitionMatch, name: str, expression: ExpressionId, container: DefinitionId) -> None:
        # export function load() {}
        if "exported" in found.settings and container == FILE:
            public = found.settings["exported"] or name
            self._draft.export(public, expression)
            self._draft.note_alias(public, expression, local=False)

    def _declare(self, found: DefinitionMatch, scope: Scope, outer: Scope) -> None:
        draft = self._draft
        # struct cart { struct item {...} first; }: in C, `item` is not a member
        if "outermost" in found.settings:
            outer = draft.outside_classes(outer)
        parent = outer.owner
        is_member = outer.holds_members
        owner = one(found.captures, "owner")
        # func (cart Cart) Total()
        if owner and found.kind != "extension":
            parent = scope.container = self._add_synthetic_extension(owner, parent)
            is_member = True

        if owner and found.kind == "extension":
            index = self._add_extension(found, owner, parent)
        else:
            index = self._add_named(found, parent, is_member=is_member)
        scope.definition = scope.owner = index
        if not scope.is_function:
            scope.container = index

        name = draft.definitions[index].name
        expression = draft.add(e.Defined(index))
        # companion object { ... }: its members are also in scope around it
        if "open" in found.settings:
            draft.definitions[outer.container].wildcards += (expression,)
        if name and _binds_its_name(found):
            if is_member:
                self._bind_member(found, parent, name, expression)
            elif not (draft.definitions[index].flags & f.CONDITIONAL and name in outer.locals):
                outer.bind(name, Binding(scope.start, expression, is_variable=False))
        # static int Total(this Cart cart)
        if extended := one(found.captures, "extended"):
            draft.bind_member(self._add_synthetic_extension(extended, parent), name, expression)
        self.export(found, name, expression, outer.container)

    def _add_named(self, found: DefinitionMatch, parent: DefinitionId, *, is_member: bool) -> DefinitionId:
        definitions = self._draft.definitions
        kind = found.kind
        if kind == "function" and is_member and definitions[parent].kind in f.CLASS_KINDS:
            kind = "method"
        index = self.add(found, found.name, kind, parent)
        definition = definitions[index]
        # namespace shop::carts {}
        if kind == "namespace":
            definition.name = ".".join(split_name(definition.name))
        # it("adds up", () => {})
        elif kind == "test":
            definition.name = _title(definition.name)
        # app.post("/orders", () => {}) is `POST /orders`
        elif title := one(found.captures, "title"):
            definition.name = f"{definition.name.upper()} {_title(self._draft.text(title))}"
        return index

    def _add_extension(self, found: DefinitionMatch, target: Node, parent: DefinitionId) -> DefinitionId:
        """`impl Cart {}`."""
        name = self._lowering.name_of(target) or target
        index = self.add(found, name, "extension", parent)
        self._draft.definitions[index].flags |= f.HIDDEN
        self._draft.claimed.discard(name.start_byte)  # it is a reference to the class
        self.extension_targets[index] = target
        return index

    def _add_synthetic_extension(self, target: Node, parent: DefinitionId) -> DefinitionId:
        """The container of a member that is declared outside its class."""
        name = self._lowering.name_of(target) or target
        index = self._draft.define_synthetic(self._draft.text(name), "extension", parent, first_line(target))
        self.extension_targets[index] = target
        return index

    def _bind_member(self, found: DefinitionMatch, parent: DefinitionId, name: str, expression: ExpressionId) -> None:
        self._draft.bind_member(parent, name, expression)
        # attr_accessor :total, which is also `total=`
        if suffix := found.settings.get("also"):
            self._draft.bind_member(parent, name + suffix, expression)
            self._draft.note_alias(name + suffix, expression, local=False)

    def _declare_type_parameter(self, found: DefinitionMatch, name: Node) -> None:
        draft = self._draft
        scope = draft.scopes.at(name.start_byte)
        # template <class T> class Box {}: it stands outside its definition
        if generic := one(found.captures, "of"):
            scope = draft.scope_of.get(generic.id, scope)
        index = self.add(found, name, "type-parameter", scope.owner)
        self.type_parameters[index] = found
        binding = Binding(0, draft.add(e.Defined(index)), is_variable=False)
        scope.bind(draft.text(name), binding)
        # /** @template T */: the comment's other types see it too
        if region := one(found.captures, "region"):
            draft.scopes.at(region.start_byte).bind(draft.text(name), binding)
        if scope.definition:
            draft.definitions[scope.definition].type_parameters += (index,)


def _title(written: str) -> str:
    return written.strip("\"'`")[:MAX_TITLE]


def _binds_its_name(found: DefinitionMatch) -> bool:
    return found.kind not in ("test", "extension") and "unbound" not in found.settings
