"""JavaScript and TypeScript, with Vue and Svelte components."""

from collections.abc import Sequence
from pathlib import Path

from tokendiet.core.plugins.language import Language, Semantics, Syntax
from tokendiet.languages.javascript import components
from tokendiet.languages.javascript.imports import listed_names
from tokendiet.languages.javascript.jsdoc import read_jsdoc
from tokendiet.languages.javascript.modules import JavaScriptModules
from tokendiet.languages.javascript.repairs import end_signatures
from tokendiet.languages.javascript.testing import MANIFESTS, TESTING
from tokendiet.languages.javascript.tooling import TOOLING

HERE = Path(__file__).parent

TYPESCRIPT = Language(
    name="typescript",
    suffixes=(".ts", ".mts", ".cts"),
    interpreters=("ts-node", "tsx", "deno", "bun"),
    grammar="tree_sitter_typescript:language_typescript",
    queries=(HERE / "definitions.scm", HERE / "modules.scm", HERE / "expressions.scm"),
    family="javascript",
    manifests=(*MANIFESTS, "tsconfig*.json", "jsconfig*.json", "base.json"),
    modules=JavaScriptModules,
    prelude=HERE / "typescript.prelude",
    tooling=TOOLING,
    syntax=Syntax(
        prepare=end_signatures,
        read_imports=listed_names,
        identifiers=frozenset(
            {"identifier", "type_identifier", "shorthand_property_identifier", "shorthand_property_identifier_pattern"}
        ),
        literals={
            "string": "String",
            "template_string": "String",
            "number": "Number",
            "true": "Boolean",
            "false": "Boolean",
            "regex": "RegExp",
            "null": "",
            "undefined": "",
        },
        fingerprint=(HERE / "fingerprint.scm",),
    ),
    semantics=Semantics(
        explicit_exports=True,
        typed_arguments=True,
        constructors=("constructor",),
        protocols={
            "call": ("()",),
            "new": ("new()",),
            "element": ("$element",),
            "index": ("$index",),
            "await": ("$value",),
        },
    ),
    testing=TESTING,
)
# JavaScript is a subset of TSX, so one set of queries serves all.
TSX = TYPESCRIPT._replace(
    name="tsx",
    suffixes=(".tsx",),
    interpreters=(),
    grammar="tree_sitter_typescript:language_tsx",
    queries=(*TYPESCRIPT.queries, HERE / "jsx.scm"),
    syntax=TYPESCRIPT.syntax._replace(
        fingerprint=(*TYPESCRIPT.syntax.fingerprint, HERE / "fingerprint-jsx.scm"),
        prepare=None,  # there, a line that starts with `<` is mostly an element
    ),
)
JAVASCRIPT = TSX._replace(
    name="javascript",
    suffixes=(".js", ".jsx", ".mjs", ".cjs"),
    interpreters=("node", "nodejs", "zx"),
    syntax=TSX.syntax._replace(read_annotations=read_jsdoc),
)
VUE = TYPESCRIPT._replace(
    name="vue", suffixes=(".vue",), interpreters=(), syntax=TYPESCRIPT.syntax._replace(prepare=components.vue)
)
SVELTE = TYPESCRIPT._replace(
    name="svelte", suffixes=(".svelte",), interpreters=(), syntax=TYPESCRIPT.syntax._replace(prepare=components.svelte)
)


def tokendiet_languages() -> Sequence[Language]:
    return [TYPESCRIPT, TSX, JAVASCRIPT, VUE, SVELTE]
