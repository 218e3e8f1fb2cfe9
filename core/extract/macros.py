"""Records what a macro's invocation may define. `graph/resolve/macros.py` reads it, once the macro is known."""

from msgspec.structs import replace
from tree_sitter import Node

from tokendiet.core import facts as f
from tokendiet.core.extract.captures import QueryMatch
from tokendiet.core.extract.draft import Draft
from tokendiet.core.extract.lowering import Lowering
from tokendiet.core.extract.nodes import first_line, last_line
from tokendiet.core.extract.scopes import Scope
from tokendiet.core.facts import expressions as e
from tokendiet.core.facts.expressions import DefinitionId, ExpressionId
from tokendiet.core.interfaces.syntax import MacroArgument

MAX_ARGUMENTS = 48
GENERATED_KINDS = ("function", "struct", "enum")
UNSEEN_TYPE_PARAMETERS = 2  # a generated type gets so many, since only its macro says how many it has


def record_expansions(lowering: Lowering) -> None:
    """After the types of definitions are lowered, since a generated function takes those of its template."""
    draft = lowering.draft
    if draft.language.syntax.read_macro_arguments is None:
        return
    templates = Templates(draft)
    for match in draft.matches["expansion"]:
        scope = draft.scopes.at(match.node.start_byte)
        if scope.holds_members:
            _record_expansion(lowering, templates, match, scope)


class Templates:
    """The definitions inside the file's own macros."""

    def __init__(self, draft: Draft) -> None:
        self._definitions = definitions = draft.definitions
        self._macros: dict[str, DefinitionId] = {}
        for index, definition in enumerate(definitions):
            if definition.kind == "macro":
                self._macros[definition.name] = index
            elif index and definitions[definition.parent].kind == "macro" and definition.kind != "type-parameter":
                _open_to_invocations(draft, index)
        self._expressions = draft.expressions

    def has(self, macro: str) -> bool:
        return macro in self._macros

    def named_by(self, macro: str, position: int) -> f.Definition | None:
        """`fn $name() {}`, for the argument that `$name` takes."""
        index = self._macros[macro]
        variables = f.macro_variables(self._definitions, index, position + 1)
        names = self._definitions[index].names
        if position >= len(variables) or not names:
            return None
        for binding in names.get(variables[position], ()):
            defined = self._expressions[binding]
            if type(defined) is e.Defined and self._definitions[defined.definition].kind in GENERATED_KINDS:
                return self._definitions[defined.definition]
        return None


def _open_to_invocations(draft: Draft, index: DefinitionId) -> None:
    """What a macro defines is a member of it, and generic in its variables."""
    definition = draft.definitions[index]
    macro = draft.definitions[definition.parent]
    if definition.kind != "extension":
        draft.bind_member(definition.parent, definition.name, draft.add(e.Defined(index)))
    is_for_argument = any(draft.definitions[each].name == definition.name for each in macro.type_parameters)
    if is_for_argument and definition.kind in f.CLASS_KINDS:
        definition.type_parameters += macro.type_parameters


def _record_expansion(lowering: Lowering, templates: Templates, match: QueryMatch, scope: Scope) -> None:
    draft = lowering.draft
    read_arguments = draft.language.syntax.read_macro_arguments
    assert read_arguments
    macro_name = draft.text(match.captures["name"][0]) + (match.pattern.settings.get("suffix") or "")
    macro = draft.macro(macro_name)
    container = draft.definitions[scope.owner]
    if macro not in container.wildcards:  # what the macro defines under fixed names is defined here
        container.wildcards = (macro, *container.wildcards)

    arguments = read_arguments(match.captures["arguments"][0])[:MAX_ARGUMENTS]
    types = [each.name if each.is_type else None for each in arguments]
    invocation = draft.add(e.Invocation(macro, lowering.lower_all(types, "type")))
    for position, argument in enumerate(arguments):
        name = argument.name
        if name is None:
            continue
        if not draft.has_member(scope.owner, draft.text(name)):
            if templates.has(macro_name):
                template = templates.named_by(macro_name, position)
                if template and _can_name(argument, template):
                    _define_from(draft, template, name, match.node, scope)
            elif argument.is_type:
                _define_if_generated(draft, invocation, position, name, scope)
        if argument.is_type:
            _add_placeholder(lowering, invocation, position, name, scope)


def _can_name(argument: MacroArgument, template: f.Definition) -> bool:
    """Arguments are matched by position alone, so the spelling has to agree. Nothing refers to a test."""
    return argument.is_type == (template.kind != "function") and not template.flags & f.TEST


def _define_from(draft: Draft, template: f.Definition, name: Node, invocation: Node, scope: Scope) -> None:
    """The macro is in this file, so what it makes of the name is known."""
    text = draft.text(name)
    container = draft.definitions[scope.owner]
    definition = replace(
        template,
        name=text,
        parent=scope.owner,
        line=first_line(name),
        start=first_line(invocation),
        end=last_line(invocation),
        signature=template.signature.replace(template.name, text),
        flags=template.flags | container.flags & f.TEST,
        names=None,
    )
    if template.kind == "function" and container.kind in f.CLASS_KINDS:
        definition.kind = "method"
    draft.claimed.add(name.start_byte)
    draft.bind_member(scope.owner, text, draft.add(e.Defined(draft.define(definition))))


def _define_if_generated(draft: Draft, invocation: ExpressionId, position: int, name: Node, scope: Scope) -> None:
    """The macro is elsewhere, so the name is bound to a type that exists only if the macro turns out to define it."""
    line = first_line(name)
    index = draft.define_synthetic(draft.text(name), "struct", scope.owner, line)
    parameters = [draft.define_synthetic("", "type-parameter", index, line) for _ in range(UNSEEN_TYPE_PARAMETERS)]
    draft.definitions[index].type_parameters = tuple(parameters)
    draft.bind_member(scope.owner, draft.text(name), draft.add(e.Generated(invocation, position, index)))


def _add_placeholder(lowering: Lowering, invocation: ExpressionId, position: int, name: Node, scope: Scope) -> None:
    """An extension of the argument, which stands for those that the macro has for it."""
    draft = lowering.draft
    index = draft.define_synthetic(draft.text(name), "extension", scope.owner, first_line(name))
    placeholder = draft.definitions[index]
    placeholder.flags |= f.PLACEHOLDER
    placeholder.type = lowering.lower(name, "type")
    placeholder.supertypes = (draft.add(e.Generated(invocation, position, index)),)
