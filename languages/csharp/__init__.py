"""C#."""

from collections.abc import Sequence
from pathlib import Path

from tokendiet.core.plugins.language import Language, Semantics, Syntax
from tokendiet.languages.csharp.projects import PROJECT_FILES, SHARED_FILES, Projects
from tokendiet.languages.csharp.source import simplified
from tokendiet.languages.csharp.testing import TESTING

HERE = Path(__file__).parent


CSHARP = Language(
    name="csharp",
    suffixes=(".cs",),
    grammar="tree_sitter_c_sharp",
    queries=(HERE / "csharp.scm",),
    manifests=(*PROJECT_FILES, *SHARED_FILES),
    modules=Projects,
    prelude=HERE / "csharp.prelude",
    syntax=Syntax(
        prepare=simplified,
        identifiers=frozenset({"identifier", "implicit_parameter", "predefined_type"}),
        literals={
            "string_literal": "string",
            "verbatim_string_literal": "string",
            "raw_string_literal": "string",
            "interpolated_string_expression": "string",
            "character_literal": "char",
            "integer_literal": "int",
            "real_literal": "double",
            "boolean_literal": "bool",
            "is_pattern_expression": "bool",
            "typeof_expression": "Type",
            "null_literal": "",
            "throw_expression": "",
        },
        fingerprint=(HERE / "fingerprint.scm",),
    ),
    semantics=Semantics(
        members_in_scope="always",
        namespaces="nested",
        separate_types=True,
        separate_properties=True,
        merged_namesakes=True,
        overloads=True,
        named_arguments=True,
        exact_type_arguments=True,
        void_type="void",
        class_named_constructors=True,
        enum_instances=True,
        open_classes=True,
        generic_arity=True,
        scoped_extensions=True,
        root_class="object",
        protocols={
            "element": ("GetEnumerator", "Current"),
            "index": ("this[]",),
            "await": ("GetAwaiter", "GetResult"),
            "convert": ("operator",),
        },
        guess_extensions=True,
        guess_external_constructors=False,
    ),
    testing=TESTING,
)


def tokendiet_languages() -> Sequence[Language]:
    return [CSHARP]
