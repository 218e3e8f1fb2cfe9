"""A language pack: a grammar, queries in the shared capture vocabulary, and the language's rules."""

from tokendiet.core.interfaces.language import Language, MissingGrammar
from tokendiet.core.interfaces.modules import (
    Candidate,
    Module,
    Modules,
    SourceTree,
    files_matching,
    folders_above,
    join,
    manifests_above,
    nearest,
    package_key,
    shared_folders,
    split_name,
)
from tokendiet.core.interfaces.semantics import Semantics
from tokendiet.core.interfaces.syntax import Import, MacroArgument, ScannedDefinition, Syntax, WrittenType
from tokendiet.core.interfaces.test_runs import (
    COMMON_TEST_PATHS,
    ROOT_TEST_PATHS,
    TAGGED_TEST_PATHS,
    Test,
    TestCommand,
    TestGroup,
    Testing,
    group_by_manifest,
)
from tokendiet.core.interfaces.tooling import Check, Purpose, Tooling, checks_by_file

__all__ = [
    "COMMON_TEST_PATHS",
    "ROOT_TEST_PATHS",
    "TAGGED_TEST_PATHS",
    "Candidate",
    "Check",
    "Import",
    "Language",
    "MacroArgument",
    "MissingGrammar",
    "Module",
    "Modules",
    "Purpose",
    "ScannedDefinition",
    "Semantics",
    "SourceTree",
    "Syntax",
    "Test",
    "TestCommand",
    "TestGroup",
    "Testing",
    "Tooling",
    "WrittenType",
    "checks_by_file",
    "files_matching",
    "folders_above",
    "group_by_manifest",
    "join",
    "manifests_above",
    "nearest",
    "package_key",
    "shared_folders",
    "split_name",
]
