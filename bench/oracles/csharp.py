"""Call truth for C#, from Roslyn.

    python -m bench.oracles.csharp FOLDER --dotnet DOTNET_ROOT | python -m bench.oracles.pack OUT.jsonl.gz

DOTNET_ROOT holds a .NET SDK, version 9 or later (`lib/dotnet` of conda-forge's `dotnet-sdk`). MSBuild evaluates each
`.csproj` for its newest framework, which may run the project's code. Roslyn compiles it against the SDK and the
projects that it references. No package is restored, so calls that need one stay unresolved, and are left out.
"""

import argparse
import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from graphlib import TopologicalSorter
from pathlib import Path
from typing import NamedTuple

PROGRAM = Path(__file__).with_name("CSharpOracle.cs")
ROSLYN_ASSEMBLIES = ("Microsoft.CodeAnalysis.dll", "Microsoft.CodeAnalysis.CSharp.dll")
QUESTIONS = ("-getProperty:TargetFramework,TargetFrameworks,DefineConstants", "-getItem:Compile,Using,ProjectReference")
OLDER_FRAMEWORKS = ("NETCOREAPP2_0", "NETCOREAPP2_1", "NETCOREAPP3_0", "NETCOREAPP3_1")


class Project(NamedTuple):
    sources: list[str]
    references: set[Path]
    usings: list[str]
    symbols: list[str]


class Sdk:
    def __init__(self, root: Path) -> None:
        self.dotnet = root / "dotnet"
        self.assemblies = sorted(root.glob("packs/*.Ref/*/ref/net*/*.dll"))
        self._folder = max(root.glob("sdk/*"))

    def build_oracle(self, folder: Path) -> Path:
        roslyn = self._folder / "Roslyn" / "bincore"
        program = folder / "oracle.dll"
        for name in ROSLYN_ASSEMBLIES:
            (folder / name).symlink_to(roslyn / name)
        (folder / "oracle.runtimeconfig.json").symlink_to(roslyn / "csc.runtimeconfig.json")
        references = [f"-r:{path}" for path in (*self.assemblies, *(folder / name for name in ROSLYN_ASSEMBLIES))]
        compiler = [str(self.dotnet), str(roslyn / "csc.dll"), "-nologo", "-warn:0"]
        subprocess.run([*compiler, f"-out:{program}", *references, str(PROGRAM)], check=True, stdout=sys.stderr)
        return program

    def evaluate(self, project: Path, framework: str = "") -> Project | None:
        """None if MSBuild cannot read it, as when its own SDK is a package."""
        command = [str(self.dotnet), str(self._folder / "MSBuild.dll"), str(project), *QUESTIONS]
        if framework:
            command.append(f"-property:TargetFramework={framework}")
        run = subprocess.run(command, stdout=subprocess.PIPE, check=False)
        if run.returncode:
            return None
        answer = json.loads(run.stdout)
        properties = answer["Properties"]
        frameworks = re.findall(r"[\w.-]+", properties["TargetFrameworks"])
        if frameworks and not properties["TargetFramework"]:
            return self.evaluate(project, max(frameworks, key=_modern_version))
        items = answer["Items"]
        return Project(
            sources=[item["FullPath"] for item in items["Compile"] if Path(item["FullPath"]).is_file()],
            references={Path(item["FullPath"]) for item in items["ProjectReference"]},
            usings=list(map(_using, items["Using"])),
            symbols=re.findall(r"\w+", properties["DefineConstants"]) + _symbols_of(properties["TargetFramework"]),
        )


def _modern_version(framework: str) -> int:
    """8 for `net8.0`, and 0 for .NET Standard and .NET Framework."""
    if found := re.match(r"net(?:coreapp)?(\d+)\.", framework):
        return int(found[1])
    return 0


def _symbols_of(framework: str) -> list[str]:
    """Those that only a build would add."""
    symbols = [framework.upper().replace(".", "_")]
    if version := _modern_version(framework):
        reached = [*OLDER_FRAMEWORKS, *(f"NET{major}_0" for major in range(5, version + 1))]
        return [*symbols, "NET", "NETCOREAPP", *(f"{name}_OR_GREATER" for name in reached)]
    if framework.startswith("netstandard"):
        return [*symbols, "NETSTANDARD"]
    return [*symbols, "NETFRAMEWORK"]


def _using(item: dict[str, str]) -> str:
    if alias := item.get("Alias"):
        return f"{alias} = {item['Identity']}"
    if item.get("Static", "").lower() == "true":
        return f"static {item['Identity']}"
    return item["Identity"]


def describe_projects(sdk: Sdk, root: Path) -> Iterator[dict[str, object]]:
    """Each after those that it references. A project also sees what those reference."""
    projects = {path: project for path in sorted(root.rglob("*.csproj")) if (project := sdk.evaluate(path))}
    names = {path: f"Project{number}" for number, path in enumerate(projects)}
    direct = {path: project.references & projects.keys() for path, project in projects.items()}
    seen_by: dict[Path, set[Path]] = {}
    for path in TopologicalSorter(direct).static_order():
        seen_by[path] = direct[path].union(*(seen_by[other] for other in direct[path]))
        references = sorted(names[other] for other in seen_by[path])
        yield projects[path]._asdict() | {"name": names[path], "references": references}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--dotnet", type=Path, required=True)
    options = parser.parse_args()
    root = options.folder.resolve()
    sdk = Sdk(options.dotnet.resolve())
    projects = list(describe_projects(sdk, root))
    with tempfile.TemporaryDirectory() as scratch:
        build = Path(scratch, "build.json")
        build.write_text(json.dumps({"assemblies": list(map(str, sdk.assemblies)), "projects": projects}))
        command = [sdk.dotnet, sdk.build_oracle(Path(scratch)), root, build]
        subprocess.run(command, check=True)


if __name__ == "__main__":
    main()
