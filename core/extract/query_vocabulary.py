"""Every word that a pack's queries may use. docs/plugins.md says what each means."""

from tokendiet.core import facts as f

DEFINITION_ROLES = frozenset(f"definition.{kind}" for kind in (*f.KINDS, "alias") if kind != "file")

# A pattern has one role: the capture that says what kind of thing it matches.
ROLES = DEFINITION_ROLES | {
    # About definitions
    "supertype", "bound", "modifier", "conditional", "expansion",
    # Modules
    "package", "import", "import.all", "import.custom", "export",
    # Scopes and local variables
    "scope", "lambda", "inline", "return", "yield", "parameter", "local", "assignment", "narrow", "expects",
    "pattern.tuple", "pattern.same", "pattern.key", "pattern.variant",
    # Values
    "call", "new", "member", "labelled", "inferred", "same", "either", "tuple", "step", "cast", "literal", "module",
    "self", "super", "macro",
    # Types
    "type.generic", "type.same", "type.either", "type.tuple", "type.function", "type.class", "type.of", "type.member",
    "type.quoted", "type.custom", "type.self",
    # Bare names
    "reference", "reference.type", "reference.call", "reference.macro", "reference.super", "reference.new", "ignored",
    # Parsing
    "reparse", "reparsed",
}  # fmt: skip

MARK = "mark."  # how the role starts of a pattern whose matches go to a framework's reader

# The other captures of a pattern mark the parts of what it matches.
PARTS = frozenset({
    "name", "type", "value",
    # Of definitions
    "body", "doc", "extent", "owner", "extended", "expected", "supertypes", "of", "receiver", "until", "title",
    # Of imports and exports
    "from", "alias", "path",
    # Of parameters and local variables
    "default", "label", "mode", "region", "key",
    # Of calls and members
    "callee", "object", "argument", "arguments", "type-arguments",
})  # fmt: skip

# The keys of `#set!`.
SETTINGS = frozenset({
    "needs",
    # On definitions
    *f.FLAGS, "exported", "name", "suffix", "unbound", "own-self", "also", "reads", "extends", "open", "outermost",
    "member", "mixin", "before", "paired",
    # On packages and imports
    "chained", "prefix", "absolute",
    # On lambdas, parameters and local variables
    "parameter", "receiver", "self", "optional", "via", "reassigns", "after", "unwrap", "unknown",
    # On values and types
    "reference", "path", "callee", "type",
})  # fmt: skip

# Fingerprint queries have captures of their own, and no settings.
FINGERPRINT_CAPTURES = frozenset({
    "members", "leading", "trailing", "ignored", "verbatim", "quoted", "dedented", "wrapped", "comma", "tuple",
    "grouping",
})  # fmt: skip

_ROLE_FAMILIES = frozenset(role.partition(".")[0] for role in ROLES)


def is_role_like(capture: str) -> bool:
    """Whether it takes the place of a pattern's role. Any suffix will do, since the tags convention has its own."""
    return capture.partition(".")[0] in _ROLE_FAMILIES and capture not in PARTS
