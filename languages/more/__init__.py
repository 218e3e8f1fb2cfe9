"""Small packs for grammars whose wheels have no tags query, or a poor one. Each appears once its wheel is installed."""

from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from tokendiet.core.plugins.language import TAGGED_TEST_PATHS, Language

# name: suffixes, and how comment lines start
PACKS = {
    "bash": ((".sh", ".bash"), ("#",)),
    "dart": ((".dart",), ("//", "/*", "*")),
    "haskell": ((".hs",), ("--",)),
    "julia": ((".jl",), ("#",)),
    "objc": ((".m",), ("//", "/*", "*")),
    "perl": ((".pl", ".pm", ".t"), ("#",)),
    "powershell": ((".ps1", ".psm1"), ("#",)),
    "sql": ((".sql",), ("--",)),
    "zig": ((".zig",), ("//",)),
}
TEST_PATHS = {"perl": r"\.t$", "objc": r"Tests/|(Tests?|Spec)\.m$"}


def tokendiet_languages() -> Sequence[Language]:
    return [
        Language(
            name=name,
            suffixes=suffixes,
            grammar=f"tree_sitter_{name}",
            queries=(Path(__file__).with_name(f"{name}.scm"),),
            tags=True,
            test_paths="|".join(filter(None, (TAGGED_TEST_PATHS, TEST_PATHS.get(name)))),
            comments=comments,
        )
        for name, (suffixes, comments) in PACKS.items()
        if find_spec(f"tree_sitter_{name}")
    ]
