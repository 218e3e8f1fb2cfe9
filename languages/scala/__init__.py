"""Scala."""

from collections.abc import Sequence
from pathlib import Path

from tokendiet.core.plugins.language import Language, Semantics, Syntax
from tokendiet.languages.scala.imports import ScalaModules, read_imports
from tokendiet.languages.scala.testing import MANIFESTS, TESTING
from tokendiet.languages.scala.tooling import TOOLING

HERE = Path(__file__).parent


SCALA = Language(
    name="scala",
    suffixes=(".scala", ".sc"),
    interpreters=("scala", "scala-cli", "amm"),
    grammar="tree_sitter_scala",
    queries=(HERE / "scala.scm",),
    family="jvm",
    manifests=MANIFESTS,
    modules=ScalaModules,
    prelude=HERE / "scala.prelude",
    tooling=TOOLING,
    syntax=Syntax(
        read_imports=read_imports,
        identifiers=frozenset({"identifier", "type_identifier", "operator_identifier", "wildcard"}),
        literals={
            "string": "String",
            "interpolated_string_expression": "String",
            "character_literal": "Char",
            "integer_literal": "Int",
            "floating_point_literal": "Double",
            "boolean_literal": "Boolean",
            "null_literal": "",
            "throw_expression": "",
        },
        fingerprint=(HERE / "fingerprint.scm",),
    ),
    semantics=Semantics(
        members_in_scope="always",
        namespaces="flat",
        separate_types=True,
        separate_properties=True,
        merged_namesakes=True,
        overloads=True,
        bare_calls=True,
        functional_interfaces=True,
        constructors=("this",),
        enum_instances=True,
        scoped_extensions=True,
        implicit_extensions=True,
        root_class="Any",
        protocols={"call": ("apply",), "element": ("head",), "item": ("head",)},
        guess_by_receiver_name=True,
        guess_subclass_methods=True,
    ),
    testing=TESTING,
)


def tokendiet_languages() -> Sequence[Language]:
    return [SCALA]
