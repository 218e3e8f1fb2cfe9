"""Kotlin."""

from collections.abc import Sequence
from pathlib import Path

from tokendiet.core.plugins.language import ROOT_TEST_PATHS, Language, Semantics, Syntax, Testing
from tokendiet.languages.java.builds import MANIFESTS, test_commands
from tokendiet.languages.java.tooling import TOOLING
from tokendiet.languages.kotlin.imports import read_import
from tokendiet.languages.kotlin.repairs import prepare
from tokendiet.languages.kotlin.source_sets import SourceSets

HERE = Path(__file__).parent


KOTLIN = Language(
    name="kotlin",
    suffixes=(".kt", ".kts"),
    interpreters=("kotlin", "kscript"),
    grammar="tree_sitter_kotlin",
    queries=(HERE / "kotlin.scm",),
    family="jvm",
    manifests=MANIFESTS,
    modules=SourceSets,
    prelude=HERE / "kotlin.prelude",
    tooling=TOOLING,
    syntax=Syntax(
        prepare=prepare,
        read_imports=read_import,
        literals={
            "string_literal": "String",
            "multiline_string_literal": "String",
            "character_literal": "Char",
            "number_literal": "IntLiteral_",
            "float_literal": "Double",
            "range_expression": "ClosedRange",
            "is_expression": "Boolean",
            "in_expression": "Boolean",
            "return_expression": "",
            "throw_expression": "",
        },
        fingerprint=(HERE / "fingerprint.scm",),
    ),
    semantics=Semantics(
        members_in_scope="always",
        namespaces="flat",
        separate_calls=True,
        separate_types=True,
        separate_properties=True,
        merged_namesakes=True,
        overloads=True,
        named_arguments=True,
        unfit_functions_hide=False,
        functional_interfaces=True,
        constructors=("constructor",),
        enum_instances=True,
        open_classes=True,  # an `expect` class and its `actual` ones
        scoped_extensions=True,
        root_class="Any",
        protocols={
            "call": ("invoke",),
            "element": ("iterator", "next"),
            "index": ("get",),
            "delegate": ("getValue",),
        },
    ),
    testing=Testing(
        test_paths=ROOT_TEST_PATHS + r"|(^|/)(tests?|testFixtures)/|(^|/)src/\w+Test/|[a-z0-9]Tests?\.kt$",
        test_commands=test_commands,
    ),
)


def tokendiet_languages() -> Sequence[Language]:
    return [KOTLIN]
