"""Call truth for a Rust crate or workspace, from rust-analyzer's go-to-definition.

    python -m bench.oracles.rust FOLDER | python -m bench.oracles.pack OUT.jsonl.gz

Needs `rust-analyzer` and `cargo` on PATH, the standard library's source (or RUST_SRC_PATH), and dependencies that cargo
finds offline. It works on a copy, with all features on, and runs neither build scripts nor procedural macros.
Where cargo cannot find the standard library's own dependencies, remove Cargo.toml from a copy of that source.
tree-sitter only lists the call sites and tells what kind of thing a target is.

Left unjudged: sites that rust-analyzer does not resolve, which include code that `cfg` turns off; macro calls and the
bodies of `macro_rules!`; calls of locals and fields; derived methods; tuple structs and variants inside a macro's
arguments, where they may be patterns; and `into`, `try_into`, `to_string` and `parse` where rust-analyzer jumps on to
the `from`, `try_from`, `fmt` or `from_str` behind them.
"""

import argparse
import json
import re
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import closing
from functools import cache
from pathlib import Path
from typing import NamedTuple

import tree_sitter_rust
from tree_sitter import Language, Node, Parser

from bench.oracles.lsp import LanguageServer, Position, utf16_column

SETTINGS = {
    "capabilities": {"experimental": {"serverStatusNotification": True}},
    "initializationOptions": {
        "cargo": {"features": "all", "buildScripts": {"enable": False}},
        "procMacro": {"enable": False},
        "checkOnSave": False,
        "cachePriming": {"enable": False},
    },
}
NAME_FIELDS = {"generic_function": "function", "field_expression": "field", "scoped_identifier": "name"}
WITHOUT_SITES = ("macro_definition", "attribute_item", "inner_attribute_item")
CALLABLE_ITEMS = ("function_item", "function_signature_item", "struct_item")
FORWARDING = ("into", "try_into", "to_string", "parse")


class CallSite(NamedTuple):
    name: str
    at: Position


class NameOnLine(NamedTuple):
    name: str
    line: int


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path, help="holds Cargo.toml")
    folder = parser.parse_args().folder
    if not (folder / "Cargo.toml").is_file():
        parser.error(f"{folder} has no Cargo.toml")

    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch).resolve() / "repository"
        shutil.copytree(folder, root, ignore=shutil.ignore_patterns(".git"))
        files = set(root.rglob("*.rs"))
        with closing(LanguageServer(["rust-analyzer"], root, SETTINGS)) as server:
            wait_until_loaded(server)
            for file in sorted(files):
                for row in truth_of(server, root, file, files):
                    print(json.dumps(row))


def wait_until_loaded(server: LanguageServer) -> None:
    while True:
        status = server.notification("experimental/serverStatus")
        if status["quiescent"]:
            break
    # Without a dependency or the standard library it still answers, but for as few as half of the sites.
    if status["health"] != "ok":
        sys.exit(f"rust-analyzer did not load everything: {status.get('message')}")


def truth_of(server: LanguageServer, root: Path, file: Path, own_files: set[Path]) -> Iterator[dict[str, object]]:
    """Calls of one name on one line share a row, which is left out if any of them is unjudged."""
    sites = list(call_sites(file))
    targets: dict[NameOnLine, list[dict[str, object]]] = {}
    unjudged: set[NameOnLine] = set()
    for site, found in zip(sites, server.locations("definition", [site.at for site in sites]), strict=True):
        own = [target for target in found if target.file in own_files]
        accepted: list[dict[str, object]] = [
            {"file": target.file.relative_to(root).as_posix(), "line": line}
            for target in own
            for line in accepted_lines(server, site, target)
        ]
        key = NameOnLine(site.name, site.at.line)
        targets.setdefault(key, []).extend(accepted)
        is_external = bool(found) and not own and not any(map(is_macro, found))
        if not accepted and not is_external:
            unjudged.add(key)

    path = file.relative_to(root).as_posix()
    for key, accepted in targets.items():
        if key not in unjudged:
            yield {"file": path, "line": key.line, "name": key.name, "targets": accepted}


def call_sites(file: Path) -> Iterator[CallSite]:
    for name in called_names(parse(file)):
        row, offset = name.start_point
        yield CallSite(text_of(name), Position(file, row + 1, utf16_column(lines_of(file)[row], offset)))


def called_names(root: Node) -> Iterator[Node]:
    pending = [root]
    while pending:
        node = pending.pop()
        if node.type == "call_expression":
            yield from name_of_callee(node.child_by_field_name("function"))
        elif node.type == "token_tree":
            yield from called_among_tokens(node.children)
        if node.type not in WITHOUT_SITES:
            pending += reversed(node.children)


def name_of_callee(callee: Node | None) -> Iterator[Node]:
    while callee and callee.type in NAME_FIELDS:
        callee = callee.child_by_field_name(NAME_FIELDS[callee.type])
    if callee and callee.type in ("identifier", "field_identifier"):
        yield callee


def called_among_tokens(tokens: list[Node]) -> Iterator[Node]:
    """A macro's arguments are not parsed, so a call is a lower-case name before a parenthesis."""
    for before, name, after in zip(tokens, tokens[1:], tokens[2:], strict=False):
        is_applied = after.type == "token_tree" and after.children[0].type == "("
        if is_applied and before.type != "fn" and re.fullmatch(r"[a-z_]\w*", text_of(name)):
            yield name


def accepted_lines(server: LanguageServer, site: CallSite, target: Position) -> list[int]:
    """The lines that an edge may point to, if the target is a function, a tuple struct or a variant."""
    start = (target.line - 1, target.column)
    name = parse(target.file).descendant_for_point_range(start, (target.line - 1, target.column + 1))
    if name is None or name.parent is None or target == site.at:
        return []
    is_namesake = text_of(name) == site.name
    if site.name in FORWARDING and not is_namesake:
        return []
    if name.parent.type in CALLABLE_ITEMS:
        return [target.line]
    if name.parent.type == "enum_variant":
        return [target.line, *line_of_enum(name.parent)]
    is_in_macro = name.parent.type in ("token_tree", "token_repetition")
    if is_in_macro and is_namesake and is_function(server, site):
        return [target.line]
    return []


def line_of_enum(variant: Node) -> Iterator[int]:
    variants = variant.parent
    if variants and variants.parent and (name := variants.parent.child_by_field_name("name")):
        yield name.start_point[0] + 1


def is_macro(target: Position) -> bool:
    """In code that `cfg` turns off, a call of a local `test()` is taken for the built-in attribute."""
    return re.match(rb"\s*(pub )?macro ", lines_of(target.file)[target.line - 1]) is not None


def is_function(server: LanguageServer, site: CallSite) -> bool:
    return re.search(rf"\bfn {site.name}\b", str(server.ask("hover", [site.at]))) is not None


@cache
def parse(file: Path) -> Node:
    return Parser(Language(tree_sitter_rust.language())).parse(file.read_bytes()).root_node


@cache
def lines_of(file: Path) -> list[bytes]:
    return file.read_bytes().split(b"\n")


def text_of(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


if __name__ == "__main__":
    main()
