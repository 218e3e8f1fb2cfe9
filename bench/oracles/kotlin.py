"""Call truth for Kotlin, from the K2 compiler.

    python -m bench.oracles.kotlin FOLDER --kotlin KOTLIN_HOME | python -m bench.oracles.pack OUT.jsonl.gz

KOTLIN_HOME holds the compiler, version 2.3 (`libexec/kotlin` of conda-forge's `kotlin`). `java` must be on the path.
All of FOLDER is compiled as one module for the JVM, without the source sets of other platforms. Gradle is not run, so
calls that need a library that is not among the `--jars` stay unresolved, and are left out.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

PLUGIN = Path(__file__).with_name("KotlinOracle.kt")
REGISTRARS = "META-INF/services/org.jetbrains.kotlin.compiler.plugin.CompilerPluginRegistrar"
BUNDLED_LIBRARIES = ("kotlin-test", "kotlin-test-junit", "kotlin-reflect", "kotlinx-coroutines-core-jvm")

_other_platform = re.compile(
    r"/src/(?:js|wasm|wasi|web|native|apple|darwin|ios|macos|tvos|watchos|linux|unix|posix|mingw|windows|android|nonJvm)"
    r"\w*/"
)
_shared_source_set = re.compile(r"/src/(?!jvm)\w+(?:Main|Test)/")


def compiler_command(home: Path) -> list[str]:
    compiler = home / "lib" / "kotlin-compiler.jar"
    return ["java", "-Xmx4g", "-Xss16m", "-cp", str(compiler), "org.jetbrains.kotlin.cli.jvm.K2JVMCompiler", "-nowarn"]


def build_plugin(home: Path, folder: Path) -> None:
    options = ["-Xcontext-parameters", "-cp", str(home / "lib" / "kotlin-compiler.jar"), "-d", str(folder)]
    subprocess.run([*compiler_command(home), *options, str(PLUGIN)], check=True, stdout=sys.stderr)
    registrars = folder / REGISTRARS
    registrars.parent.mkdir(parents=True)
    registrars.write_text("Registrar\n")


def source_arguments(root: Path, skipped: set[str]) -> list[str]:
    files = sorted([*root.rglob("*.kt"), *root.rglob("*.java")])
    inside = {path: f"/{path.relative_to(root).as_posix()}" for path in files if path.name != "module-info.java"}
    sources = [path for path in inside if not _other_platform.search(inside[path]) and skipped.isdisjoint(path.parts)]
    shared = [path for path in sources if path.suffix == ".kt" and _shared_source_set.search(inside[path])]
    arguments = list(map(str, sources))
    if shared:
        arguments += ["-Xmulti-platform", *(f"-Xcommon-sources={path}" for path in shared)]
    return arguments


def print_calls(written: list[str]) -> None:
    """A target that is `expect` or `actual` brings its counterpart."""
    rows = list(map(json.loads, written))
    counterparts: dict[str, list[object]] = {}
    for row in rows:
        for place in row.get("same", ()):
            counterparts.setdefault(json.dumps(place), []).extend(row["same"])
    for row in rows:
        if "targets" in row:
            row["targets"] += [other for place in row["targets"] for other in counterparts.get(json.dumps(place), ())]
            print(json.dumps(row))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--kotlin", type=Path, required=True)
    parser.add_argument("--jars", nargs="*", type=Path, default=[], metavar="JAR")
    parser.add_argument("--skip", nargs="*", default=[], metavar="FOLDER_NAME", help="more source sets to leave out")
    options = parser.parse_args()
    root = options.folder.resolve()
    home = options.kotlin.resolve()
    libraries = [*(home / "lib" / f"{name}.jar" for name in BUNDLED_LIBRARIES), *options.jars]
    with tempfile.TemporaryDirectory() as scratch:
        plugin = Path(scratch, "plugin")
        build_plugin(home, plugin)
        arguments = [f"-Xplugin={plugin}", "-Xuse-fir-lt=false", "-Xcontext-parameters", "-d", f"{scratch}/classes"]
        arguments += ["-cp", os.pathsep.join(map(str, libraries)), *source_arguments(root, set(options.skip))]
        listed = Path(scratch, "arguments")
        listed.write_text("\n".join(json.dumps(each, ensure_ascii=False) for each in arguments), encoding="utf-8")
        calls = Path(scratch, "calls.jsonl")
        environment = os.environ | {"ORACLE_ROOT": str(root), "ORACLE_OUT": str(calls)}
        # It fails for each name from a missing library, but only after it has resolved all that it can.
        subprocess.run([*compiler_command(home), f"@{listed}"], env=environment, check=False, stdout=sys.stderr)
        print_calls(calls.read_text(encoding="utf-8").splitlines())


if __name__ == "__main__":
    main()
