"""Records each place where a file calls or names something that may be defined elsewhere."""

from tree_sitter import Node

from tokendiet.core import facts as f
from tokendiet.core.extract.captures import Captures, QueryMatch, one
from tokendiet.core.extract.draft import Draft
from tokendiet.core.extract.lowering import Lowering
from tokendiet.core.extract.nodes import first_line
from tokendiet.core.extract.receivers import enclosing_class
from tokendiet.core.extract.scopes import Scope
from tokendiet.core.facts import expressions as e
from tokendiet.core.facts.expressions import ExpressionId


def record_references(lowering: Lowering) -> None:
    """From the most telling shape to the least, since the first to claim a name keeps it."""
    draft = lowering.draft
    _record_own_creations(draft)
    _record_calls(lowering)
    _record_calls_without_arguments(lowering)
    _record_macro_calls(draft)
    _record_super_calls(draft)
    _record_members(lowering)
    _record_names(lowering, "reference.type", "type")
    _record_names(lowering, "reference", "value")


def _record_own_creations(draft: Draft) -> None:
    """`new self` creates the class around it without naming it."""
    for match in draft.matches["reference.new"]:
        node = match.node
        draft.claimed.add(node.start_byte)
        if created := enclosing_class(draft, node.start_byte):
            instance = draft.add(e.InstanceOf(draft.add(e.Defined(created)), ()))
            creation = draft.add(e.New(instance, None))
            owner = draft.scopes.at(node.start_byte).owner
            draft.sites.add(draft.definitions[created].name, creation, "call", first_line(node), owner)


def _record_calls(lowering: Lowering) -> None:
    draft = lowering.draft
    # cart.total()
    for match in draft.matches["call"]:
        name = _called_name(lowering, match.captures, "callee")
        if name and name.start_byte not in draft.claimed:
            _record_call(lowering, match, name)
    # new Cart()
    for match in draft.matches["new"]:
        if name := _called_name(lowering, match.captures, "type"):
            _record_call(lowering, match, name)


def _called_name(lowering: Lowering, captures: Captures, callee_capture: str) -> Node | None:
    if "name" in captures:
        return captures["name"][0]
    if callee_capture in captures:
        return lowering.name_of(captures[callee_capture][0])
    return None


def _record_call(lowering: Lowering, match: QueryMatch, name: Node) -> None:
    draft = lowering.draft
    pattern = match.pattern
    node = match.captures[pattern.role][0]
    winner = lowering.value_forms[node.id].pattern
    if winner is not pattern and winner.role in ("member", pattern.role):  # that pattern records it
        return

    expression = lowering.lower(node)
    call = draft.expressions[expression]
    # copy(cart) has the value of `cart` by an earlier pattern, but is a call all the same
    if winner.role == "same" or not isinstance(call, (e.Call, e.New)):
        expression = lowering.invocation(match, None)
        call = draft.expressions[expression]
        assert isinstance(call, (e.Call, e.New))

    callee = call.callee
    if pattern.role == "new":
        callee = lowering.class_of(callee)
    original = draft.last_name(callee)
    start = name.start_byte
    draft.claimed.add(start)
    if not original:
        return
    written = draft.text(name)
    owner = draft.scopes.at(start).owner
    # ::load names a function without calling it
    if "reference" in pattern.settings:
        draft.sites.add(written, callee, "reference", first_line(name), owner)
    else:
        draft.sites.add(written, expression, "call", first_line(name), owner)
    # read = load; read()
    if written != original:
        draft.note_alias(written, callee, local=True)


def _record_calls_without_arguments(lowering: Lowering) -> None:
    """`@cached`, `<Cart />`."""
    draft = lowering.draft
    for match in draft.matches["reference.call"]:
        node = one(match.captures, "name") or match.node
        name = lowering.name_of(node) or node
        if name.start_byte in draft.claimed:
            continue
        scope = draft.scopes.at(name.start_byte)
        if name == node:
            callee = _bare_callee(lowering, name, scope)
        else:
            callee = lowering.lower(node, "callee")
        if callee is not None:
            draft.refer(name, draft.add(e.Call(callee, None)), "call", scope)


def _bare_callee(lowering: Lowering, name: Node, scope: Scope) -> ExpressionId | None:
    """None for a local variable, since naming one calls nothing."""
    text = lowering.draft.text(name)
    binding = lowering.locals.find(text, name.start_byte, scope, "value")
    if binding is None:
        return lowering.locals.free_name(text, scope, "callee")
    if binding.is_variable:
        return None
    return lowering.locals.value_of(binding)


def _record_macro_calls(draft: Draft) -> None:
    """`println!()`."""
    for match in draft.matches["reference.macro"]:
        name = match.node
        suffix = match.pattern.settings.get("suffix") or ""
        macro = draft.macro(draft.text(name) + suffix)
        draft.refer(name, draft.add(e.Call(macro, None)), "call", draft.scopes.at(name.start_byte), suffix)


def _record_super_calls(draft: Draft) -> None:
    """`super` alone calls the inherited method of the same name as the one around it."""
    for match in draft.matches["reference.super"]:
        owner = draft.scopes.at(match.node.start_byte).owner
        method = draft.definitions[owner]
        if method.kind in ("method", "constructor"):
            receiver = draft.add(e.Super(draft.add(e.Self(method.parent))))
            inherited = draft.add(e.Member(receiver, method.name, "callee"))
            draft.sites.add(method.name, draft.add(e.Call(inherited, None)), "call", first_line(match.node), owner)


def _record_members(lowering: Lowering) -> None:
    """`cart.total`."""
    draft = lowering.draft
    for match in draft.matches["member"]:
        name = match.captures["name"][0]
        start = name.start_byte
        if start in draft.claimed:
            continue
        expression = lowering.lower(match.captures["member"][0])
        member = draft.expressions[expression]
        if type(member) is not e.Member or member.receiver == e.UNKNOWN:
            draft.claimed.add(start)
        # cart.total = 0, which calls `total=`
        elif suffix := match.pattern.settings.get("suffix"):
            draft.refer(name, expression, "call", draft.scopes.at(start), suffix)
        else:
            draft.refer(name, expression, "reference", draft.scopes.at(start))


def _record_names(lowering: Lowering, role: str, want: e.Want) -> None:
    """`Cart`. This is the hottest loop of indexing, so it does the work of `text`, `first_line` and `refer` itself."""
    draft = lowering.draft
    claimed = draft.claimed
    for match in draft.matches[role]:
        node = match.captures[role][0]
        start = node.start_byte
        if start in claimed:
            continue
        claimed.add(start)
        name = draft.ascii[start : node.end_byte] or draft.text(node)
        scope = draft.scopes.at(start)
        binding = lowering.locals.find(name, start, scope, want)
        if binding is None:
            expression = lowering.locals.free_name(name, scope, want)
        elif binding.is_variable:
            continue
        else:
            expression = binding.expression or e.UNKNOWN
            if _is_hidden_definition(draft, expression):
                continue
        draft.sites.add(name, expression, "reference", node.start_point[0] + 1, scope.owner)


def _is_hidden_definition(draft: Draft, expression: ExpressionId) -> bool:
    """Such as a type parameter."""
    found = draft.expressions[expression]
    return type(found) is e.Defined and bool(draft.definitions[found.definition].flags & f.HIDDEN)
