"""The facts of one file while they are being found, and the state that the steps share."""

from tree_sitter import Node

from tokendiet.core import facts as f
from tokendiet.core.extract.captures import MatchesByRole
from tokendiet.core.extract.modifiers import Modifiers
from tokendiet.core.extract.nodes import NodeId, Offset, first_line, unparsed_lines
from tokendiet.core.extract.scopes import FILE, Scope, ScopeTree
from tokendiet.core.facts import expressions as e
from tokendiet.core.facts.expressions import DefinitionId, ExpressionId
from tokendiet.core.interfaces.language import Language
from tokendiet.core.interfaces.marks import Mark


class Draft:
    scopes: ScopeTree  # set by `build_scopes`

    def __init__(self, language: Language, source: bytes, root: Node, matches: MatchesByRole) -> None:
        self.language = language
        self.source = source
        self.ascii = source.decode() if source.isascii() else ""  # where bytes are characters, nothing needs decoding
        self.matches = matches
        self.modifiers = Modifiers(matches)

        self.top = Scope(root)
        self.top.definition = FILE
        self.scope_of: dict[NodeId, Scope] = {}  # the lambda or definition that a node is
        self.declared_type_of: dict[NodeId, Node] = {}  # of the variable that a value is given to
        # Where the names start that are accounted for, so that no later step takes one for a reference.
        self.claimed: set[Offset] = {match.node.start_byte for match in matches["ignored"]}

        file = f.Definition("", "file", parent=-1, line=1, start=1, end=_count_lines(source), names={})
        self.definitions = [file]
        self.expressions: list[e.Expression] = [e.Unknown()]
        self._expression_ids: dict[e.Expression, ExpressionId] = {e.Unknown(): e.UNKNOWN}
        self.sites = f.SitePacker()
        self.package = ""
        self.imports: list[str] = []
        self.exports: dict[str, list[ExpressionId]] = {}
        self.reexports: list[ExpressionId] = []
        self.marks: list[Mark] = []
        self.frameworks: list[str] = []
        self.problem = ""
        self._aliases: list[f.Alias] = []

    def finish(self) -> f.Facts:
        distinct_aliases = {(alias.name, alias.expression): alias for alias in reversed(self._aliases)}
        return f.Facts(
            definitions=self.definitions,
            expressions=self.expressions,
            references=self.sites.packed(),
            aliases=list(distinct_aliases.values()),
            exports=self.exports,
            reexports=self.reexports,
            imports=list(dict.fromkeys(self.imports)),
            package=self.package,
            unparsed=list(unparsed_lines(self.top.node)),
            language=self.language.name,
            marks=sorted(self.marks, key=lambda mark: mark.line),
            frameworks=self.frameworks,
            problem=self.problem,
        )

    def text(self, node: Node) -> str:
        if self.ascii:
            return self.ascii[node.start_byte : node.end_byte]
        return self.source[node.start_byte : node.end_byte].decode(errors="replace")

    def add(self, expression: e.Expression) -> ExpressionId:
        """Equal expressions share an id, so each is resolved once."""
        unused = len(self.expressions)
        found = self._expression_ids.setdefault(expression, unused)
        if found == unused:
            self.expressions.append(expression)
        return found

    def either(self, options: list[ExpressionId]) -> ExpressionId:
        if not options:
            return e.UNKNOWN
        if len(options) == 1:
            return options[0]
        distinct = tuple(dict.fromkeys(options))
        if len(distinct) == 1:
            return distinct[0]
        return self.add(e.Either(distinct))

    def module(self, written: str, at: Node) -> ExpressionId:
        """A module that the file imports."""
        name = written.strip("\"'`<> ")
        self.imports.append(name)
        return self.add(e.Module(name, self.scopes.at(at.start_byte).container))

    def global_namespace(self) -> ExpressionId:
        return self.add(e.Module("", FILE))

    def macro(self, name: str) -> ExpressionId:
        """A macro's name is global, whatever is in scope."""
        return self.add(e.Member(self.global_namespace(), name, "callee"))

    def last_name(self, expression: ExpressionId) -> str | None:
        """The name that an expression ends in, if it is a plain or dotted name."""
        found = self.expressions[expression]
        if isinstance(found, (e.Name, e.Member)):
            return found.name
        if isinstance(found, e.Defined):
            return self.definitions[found.definition].name
        if isinstance(found, e.Module):
            return "default"  # a whole module stands for its default export
        return None

    def define(self, definition: f.Definition) -> DefinitionId:
        self.definitions.append(definition)
        return len(self.definitions) - 1

    def define_synthetic(self, name: str, kind: f.Kind, parent: DefinitionId, line: int) -> DefinitionId:
        """A container that the source implies but does not spell out."""
        return self.define(f.Definition(name, kind, parent, line, line, line, flags=f.HIDDEN))

    def bind_member(self, container: DefinitionId, name: str, expression: ExpressionId) -> None:
        definition = self.definitions[container]
        if definition.names is None:
            definition.names = {}
        definition.names.setdefault(name, []).append(expression)

    def has_member(self, container: DefinitionId, name: str) -> bool:
        names = self.definitions[container].names
        return names is not None and name in names

    def export(self, name: str, expression: ExpressionId) -> None:
        self.exports.setdefault(name, []).append(expression)

    def note_alias(self, name: str, expression: ExpressionId, *, local: bool) -> None:
        original = self.last_name(expression)
        if original and original != name:
            self._aliases.append(f.Alias(original, name, expression, local))

    def refer(self, name: Node, expression: ExpressionId, kind: f.SiteKind, scope: Scope, suffix: str = "") -> None:
        self.claimed.add(name.start_byte)
        self.sites.add(self.text(name) + suffix, expression, kind, first_line(name), scope.owner)

    def namespace_around(self, container: DefinitionId) -> DefinitionId:
        """The container itself if it is a namespace, else the nearest one or the file."""
        while container != FILE and self.definitions[container].kind != "namespace":
            container = self.definitions[container].parent
        return container

    def outside_classes(self, scope: Scope) -> Scope:
        while scope.parent and scope.definition and self.definitions[scope.definition].kind in f.CLASS_KINDS:
            scope = scope.parent
        return scope


def _count_lines(source: bytes) -> int:
    if source.endswith(b"\n"):
        return source.count(b"\n")
    return source.count(b"\n") + 1
