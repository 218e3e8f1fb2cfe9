"""C and C++. They are one family, and share their headers."""

import re
from functools import partial
from pathlib import Path

from tokendiet.core.plugins.language import Language, Modules, Preprocessor, Semantics, SourceTree, Syntax
from tokendiet.languages.c.includes import BUILD_SCRIPTS, Includes, OverloadedIncludes
from tokendiet.languages.c.macros import prepare_c, prepare_cpp
from tokendiet.languages.c.testing import MANIFESTS, TESTING
from tokendiet.languages.c.tooling import TOOLING

HERE = Path(__file__).parent

_cpp_line = re.compile(
    r"\n[ \t]*+(?:namespace\b[\w: ]*\s*\{|template\s*<|class[ \t]+\w[\w\s:,<>]{0,200}+\{|struct \w++ ?: ?[A-Za-z]"
    r"|virtual [\w:<>~*& ]++\(|#[ \t]*include[ \t]*<[a-z_]+>)"
)
_cpp_declaration = re.compile(r"\n[ \t]*+(?:\w[\w <>,*&({]*?)?(?:\bstd::\w|\) const ?[;{])")


def dialect(text: str) -> str | None:
    """A `.h` file may be C++."""
    text = "\n" + text
    worth_a_search = "std::" in text or ") const" in text
    if _cpp_line.search(text) or (worth_a_search and _cpp_declaration.search(text)):
        return "cpp"
    return None


def preprocessor(tree: SourceTree, modules: Modules, *, is_cpp: bool = False) -> Preprocessor:
    """Indexing has no use for it, and so does not import it."""
    from tokendiet.languages.c.preprocessor import CPreprocessor

    return CPreprocessor(tree, modules, is_cpp=is_cpp)


C = Language(
    name="c",
    suffixes=(".c", ".h"),
    grammar="tree_sitter_c",
    queries=(HERE / "c.scm", HERE / "shared.scm"),
    family="c",
    manifests=MANIFESTS,
    dependency_files=BUILD_SCRIPTS,
    modules=Includes,
    tooling=TOOLING,
    syntax=Syntax(
        dialect=dialect,
        prepare=prepare_c,
        fingerprint=(HERE / "fingerprint.scm",),
    ),
    semantics=Semantics(
        namespaces="nested",
        preprocessor=preprocessor,
        callable_types=False,
    ),
    testing=TESTING,
)

CPP = C._replace(
    name="cpp",
    suffixes=(
        ".cc",
        ".cpp",
        ".cxx",
        ".c++",
        ".cppm",
        ".ixx",
        ".hh",
        ".hpp",
        ".hxx",
        ".h++",
        ".inl",
        ".ipp",
        ".tpp",
        ".cu",
        ".cuh",
    ),
    grammar="tree_sitter_cpp",
    queries=(HERE / "cpp.scm", HERE / "shared.scm"),
    modules=OverloadedIncludes,
    prelude=HERE / "cpp.prelude",
    syntax=Syntax(
        prepare=prepare_cpp,
        identifiers=frozenset({"identifier", "type_identifier", "namespace_identifier", "primitive_type"}),
        literals={
            "string_literal": "string_literal",
            "raw_string_literal": "string_literal",
            "concatenated_string": "string_literal",
            "char_literal": "char",
            "number_literal": "int",
            "true": "bool",
            "false": "bool",
            "null": "",
        },
        fingerprint=(*C.syntax.fingerprint, HERE / "fingerprint-cpp.scm"),
    ),
    semantics=Semantics(
        members_in_scope="always",
        namespaces="nested",
        preprocessor=partial(preprocessor, is_cpp=True),
        merged_namesakes=True,
        overloads=True,
        separate_types=True,
        class_named_constructors=True,
        enum_instances=True,
        protocols={
            # A raw pointer or array has none of these, and stands for what it holds.
            "arrow": ("?operator->",),
            "dereference": ("?operator*",),
            "index": ("?operator[]",),
            "element": ("?begin", "?operator*"),
            "call": ("operator()",),
        },
    ),
)
