"""Binds the parameters of functions and lambdas."""

from tree_sitter import Node

from tokendiet.core import facts as f
from tokendiet.core.extract.captures import QueryMatch, one
from tokendiet.core.extract.destructuring import Destructuring
from tokendiet.core.extract.draft import Draft
from tokendiet.core.extract.injection import inject_parameter
from tokendiet.core.extract.lowering import Lowering
from tokendiet.core.extract.nodes import Offset
from tokendiet.core.extract.scopes import Binding, LambdaParameter, Scope
from tokendiet.core.facts import expressions as e
from tokendiet.core.facts.expressions import ExpressionId


def bind_parameters(lowering: Lowering, destructuring: Destructuring) -> None:
    draft = lowering.draft
    lambdas = {draft.scope_of[match.node.id] for match in draft.matches["lambda"]}
    for match in _merged(draft.matches["parameter"]):
        node = match.node
        name = one(match.captures, "name")
        scope = draft.scopes.at(node.start_byte)
        # type Loader = (path: string) => Cart: the name binds nothing, and refers to nothing
        if not scope.is_function and not scope.definition:
            draft.claimed.update(part.name.start_byte for part in destructuring.names_in(name or node))
        # function total(this: Cart)
        elif "receiver" in match.pattern.settings:
            scope.self_type = one(match.captures, "type")
        # def total(self)
        elif name and "self" in match.pattern.settings and _takes_self(draft, scope):
            _bind_self(draft, scope, name)
        else:
            if name:
                _bind_names(lowering, destructuring, match, scope, in_lambda=scope in lambdas)
            _add_to_signature(draft, match, scope)


def _merged(matches: list[QueryMatch]) -> list[QueryMatch]:
    """One match for each parameter, in the file's order. Later matches add the captures that the first lacks."""
    by_start: dict[Offset, QueryMatch] = {}
    for match in matches:
        name = one(match.captures, "name") or match.node
        first = by_start.setdefault(name.start_byte, match)
        if first is not match:
            first.captures.update(match.captures | first.captures)
    return [by_start[start] for start in sorted(by_start)]


def _takes_self(draft: Draft, function: Scope) -> bool:
    if not function.definition:
        return False
    method = draft.definitions[function.definition]
    is_plain_static = method.flags & f.CLASS_METHOD == f.STATIC
    return method.kind in ("method", "constructor") and not is_plain_static


def _bind_self(draft: Draft, function: Scope, name: Node) -> None:
    method = draft.definitions[function.owner]
    receiver = draft.add(e.Self(method.parent))
    # def create(cls)
    if method.flags & f.STATIC:
        receiver = draft.add(e.ClassOf(receiver))
    draft.claimed.add(name.start_byte)
    function.bind(draft.text(name), Binding(function.start, receiver))


def _bind_names(
    lowering: Lowering, destructuring: Destructuring, match: QueryMatch, function: Scope, *, in_lambda: bool
) -> None:
    draft = lowering.draft
    captures = match.captures
    settings = match.pattern.settings
    for bound in destructuring.bindings(captures["name"][0], function.start, captures, settings):
        binding = bound.binding
        binding.default = one(captures, "default")
        if in_lambda:
            binding.of_lambda = LambdaParameter(function, len(function.parameter_types))
        # def add(*items: Item)
        if "variadic" in settings:
            binding.expression = _collection_of(lowering, settings["variadic"], binding.type)
        else:
            inject_parameter(draft, function, bound.name, binding)
        function.bind(draft.text(bound.name), binding)


def _collection_of(lowering: Lowering, collection: str | None, element_type: Node | None) -> ExpressionId:
    if not collection:
        return e.UNKNOWN
    return lowering.built_in(collection, (lowering.lower(element_type, "type"),))


def _add_to_signature(draft: Draft, match: QueryMatch, function: Scope) -> None:
    captures = match.captures
    settings = match.pattern.settings
    function.parameter_types.append(one(captures, "type"))
    if not function.definition:
        return
    definition = draft.definitions[function.definition]
    is_required = not ("variadic" in settings or "optional" in settings or "default" in captures)
    if is_required:
        definition.required += 1
    if "variadic" in settings:
        definition.flags |= f.VARIADIC
    # func send(to user: User)
    if "label" in captures:
        label = draft.text(captures["label"][0])
        mode = draft.text(captures["mode"][0]) if "mode" in captures else ""
        definition.labels += (f.Label(label, is_required, "variadic" in settings, mode),)
