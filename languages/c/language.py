"""C."""

from pathlib import Path

from tokendiet.core.plugins.language import Language
from tokendiet.languages.c.includes import Includes
from tokendiet.languages.c.macros import without_attribute_macros

C = Language(
    name="c",
    suffixes=(".c", ".h"),
    grammar="tree_sitter_c",
    queries=(Path(__file__).with_name("c.scm"),),
    modules=Includes,
    test_paths=r"(^|/)(tests?|testing|selftests|unittests?)/|(^|/)test[-_][^/]*$|[-_](unit)?tests?\.\w+$",
    prepare=without_attribute_macros,
    namespaces="nested",
)
