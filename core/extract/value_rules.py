"""How each shape of value is lowered."""

from tokendiet.core.extract.captures import QueryMatch, arguments_of, one
from tokendiet.core.extract.lowering import MAX_OPTIONS, Lowering, LoweringRules
from tokendiet.core.extract.nodes import items
from tokendiet.core.extract.receivers import declared_self_type, enclosing_instance, with_receivers
from tokendiet.core.facts import expressions as e
from tokendiet.core.facts.expressions import ExpressionId


def lower_member(lowering: Lowering, match: QueryMatch, want: e.Want) -> ExpressionId:
    """`cart.total`."""
    settings = match.pattern.settings
    captures = match.captures
    if "object" not in captures:
        receiver = e.UNKNOWN
    # shop::load: the left side is a type or a namespace, whatever values are in scope
    elif "path" in settings:
        receiver = _path_start(lowering, lowering.lower(captures["object"][0], "type"))
    else:
        receiver = lowering.lower(captures["object"][0])
    name = lowering.draft.text(captures["name"][0])
    # cart.total = 0, which calls `total=`
    if "suffix" in settings:
        name += settings["suffix"] or ""
    # Cart::total, a method as a value
    if "callee" in settings:
        want = "callee"
    member = lowering.member(receiver, name, want, captures["name"][0])
    if want == "type":
        return lowering.instance_of(member)
    return member


def _path_start(lowering: Lowering, instance: ExpressionId) -> ExpressionId:
    """`Buffer::<8>::new` keeps its type arguments where they choose among extensions."""
    draft = lowering.draft
    written = draft.expressions[instance]
    if draft.language.semantics.trait_impls and type(written) is e.InstanceOf and written.type_arguments:
        return instance
    return lowering.class_of(instance)


def lower_macro(lowering: Lowering, match: QueryMatch, want: e.Want) -> ExpressionId:
    """`money!(3)`."""
    draft = lowering.draft
    macro = draft.macro(draft.text(match.captures["name"][0]) + (match.pattern.settings.get("suffix") or ""))
    listed = lowering.reparsed(match.captures["arguments"][0])
    arguments = items(listed)[:MAX_OPTIONS] if listed else []
    return lowering.add(e.Invocation(macro, lowering.lower_all(arguments)))


def lower_call(lowering: Lowering, match: QueryMatch, want: e.Want) -> ExpressionId:
    """`load(path)`, `new Cart(items)`."""
    # ::load
    if "reference" in match.pattern.settings:
        return lowering.callee(match.captures)
    arguments = None
    if lowering.keeps_arguments:
        arguments = tuple(map(lowering.lower, arguments_of(match.captures)))
    return lowering.invocation(match, arguments)


def lower_same(lowering: Lowering, match: QueryMatch, want: e.Want) -> ExpressionId:
    """`(cart)`, `&cart`, `const Cart`."""
    value = lowering.lower(one(match.captures, "value"), want)
    if value and "borrowed" in match.pattern.settings:
        return lowering.add(e.Borrowed(value))
    return value


def lower_cast(lowering: Lowering, match: QueryMatch, want: e.Want) -> ExpressionId:
    """`found as Cart`."""
    return lowering.lower(one(match.captures, "type"), "type")


def lower_either(lowering: Lowering, match: QueryMatch, want: e.Want) -> ExpressionId:
    """`cart or order`, `Cart | Order`."""
    options = match.captures.get("value") or arguments_of(match.captures) or items(match.node)
    return lowering.draft.either(list(lowering.lower_all(options[:MAX_OPTIONS], want)))


def lower_tuple(lowering: Lowering, match: QueryMatch, want: e.Want) -> ExpressionId:
    """`(cart, total)`, `tuple[Cart, int]`."""
    nodes = arguments_of(match.captures) or items(match.node)
    parts = lowering.lower_all(nodes[:MAX_OPTIONS], want)
    if len(parts) == 1 and "unwrap" in match.pattern.settings:
        return parts[0]
    return lowering.add(e.Tuple(parts))


def lower_step(lowering: Lowering, match: QueryMatch, want: e.Want) -> ExpressionId:
    """`await cart`, `carts[0]`."""
    value = lowering.lower(one(match.captures, "value"))
    arguments = None
    if "argument" in match.captures:
        arguments = lowering.lower_all(match.captures["argument"])
    return lowering.add(e.Step(value, match.pattern.settings["via"] or "", arguments))


def lower_module(lowering: Lowering, match: QueryMatch, want: e.Want) -> ExpressionId:
    """`require("./cart")`."""
    path = one(match.captures, "path") or match.node
    return lowering.draft.module(lowering.draft.text(path), match.node)


def lower_self(lowering: Lowering, match: QueryMatch, want: e.Want) -> ExpressionId:
    """`this`, `Self`."""
    offset = match.node.start_byte
    if want != "type" and (declared := declared_self_type(lowering.draft, offset)):
        return lowering.lower(declared, "type")
    instance = enclosing_instance(lowering.draft, offset)
    if "receiver" in match.pattern.settings:
        return with_receivers(lowering, instance, offset)
    return instance


def lower_super(lowering: Lowering, match: QueryMatch, want: e.Want) -> ExpressionId:
    """`super`, `super(Cart, self)`."""
    instance = lowering.lower(one(match.captures, "type"), "type")
    if instance == e.UNKNOWN:
        instance = lower_self(lowering, match, "type")
    return lowering.add(e.Super(instance))


def lower_literal(lowering: Lowering, match: QueryMatch, want: e.Want) -> ExpressionId:
    """`[cart]`, `new Cart[3]`: what is inside gives the type arguments."""
    type_arguments = lowering.lower_all(match.captures.get("value", ()))
    type_arguments += lowering.lower_all(match.captures.get("argument", ()), "type")
    return lowering.built_in(match.pattern.settings.get("type") or "", type_arguments)


def lower_labelled(lowering: Lowering, match: QueryMatch, want: e.Want) -> ExpressionId:
    """The argument `to: user`."""
    return lowering.labelled(match.captures, lowering.lower(one(match.captures, "value")))


def lower_inferred(lowering: Lowering, match: QueryMatch, want: e.Want) -> ExpressionId:
    """The type that `Cart cart = new()` or `paint(.red)` leaves out."""
    return lowering.expected_types.at(one(match.captures, "value") or match.node)


VALUE_RULES: LoweringRules = {
    "member": lower_member,
    "call": lower_call,
    "new": lower_call,
    "macro": lower_macro,
    "same": lower_same,
    "cast": lower_cast,
    "either": lower_either,
    "tuple": lower_tuple,
    "step": lower_step,
    "module": lower_module,
    "self": lower_self,
    "super": lower_super,
    "literal": lower_literal,
    "labelled": lower_labelled,
    "inferred": lower_inferred,
}
