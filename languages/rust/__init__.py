"""Rust."""

from collections.abc import Sequence
from pathlib import Path

from tokendiet.core.plugins.language import Language, Semantics, Syntax
from tokendiet.languages.rust.modules import RustModules
from tokendiet.languages.rust.repairs import prepare
from tokendiet.languages.rust.testing import MANIFESTS, TESTING
from tokendiet.languages.rust.tokens import read_macro_arguments, read_number_type
from tokendiet.languages.rust.tooling import TOOLING
from tokendiet.languages.rust.uses import read_use

HERE = Path(__file__).parent


RUST = Language(
    name="rust",
    suffixes=(".rs",),
    grammar="tree_sitter_rust",
    queries=(HERE / "rust.scm",),
    manifests=MANIFESTS,
    modules=RustModules,
    prelude=HERE / "rust.prelude",
    tooling=TOOLING,
    syntax=Syntax(
        prepare=prepare,
        read_imports=read_use,
        read_types=read_number_type,
        read_macro_arguments=read_macro_arguments,
        identifiers=frozenset(
            {"identifier", "type_identifier", "primitive_type", "shorthand_field_identifier", "metavariable"}
        ),
        literals={
            "string_literal": "str",
            "raw_string_literal": "str",
            "char_literal": "char",
            "return_expression": "",
            "break_expression": "",
            "continue_expression": "",
        },
        fingerprint=(HERE / "fingerprint.scm",),
    ),
    semantics=Semantics(
        external_fallbacks=False,
        positional_types=True,
        typed_arguments=True,
        trait_impls=True,
        root_class="Any",
        protocols={
            "element": ("?into_iter", "next", "unwrap"),
            "index": ("index",),
            "slice": ("?index_range",),
            "try": ("unwrap",),
            "deref": ("deref",),
            "add": ("?add",),
            "sub": ("?sub",),
            "mul": ("?mul",),
        },
    ),
    testing=TESTING,
)


def tokendiet_languages() -> Sequence[Language]:
    return [RUST]
