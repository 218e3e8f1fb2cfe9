"""Call truth for C#, from Roslyn.

    python -m bench.oracles.csharp FOLDER --dotnet DOTNET_ROOT [--define SYMBOL...] | python -m bench.oracles.pack OUT

DOTNET_ROOT holds a .NET SDK, version 9 or later (`lib/dotnet` of conda-forge's `dotnet-sdk`). Each `.csproj` is compiled
for the SDK's own framework, against the projects that it references. No package is restored and MSBuild is not run,
so calls that need a package's types stay unresolved, and are left out.
"""

import argparse
import json
import re
import subprocess
import tempfile
from collections.abc import Iterator
from graphlib import TopologicalSorter
from pathlib import Path
from xml.etree import ElementTree

PROGRAM = Path(__file__).with_name("CSharpOracle.cs")
ROSLYN_ASSEMBLIES = ("Microsoft.CodeAnalysis.dll", "Microsoft.CodeAnalysis.CSharp.dll")
IMPLICIT_USINGS = (
    "System",
    "System.Collections.Generic",
    "System.IO",
    "System.Linq",
    "System.Net.Http",
    "System.Threading",
    "System.Threading.Tasks",
)
OLDER_FRAMEWORKS = ("NETCOREAPP2_0", "NETCOREAPP2_1", "NETCOREAPP3_0", "NETCOREAPP3_1")


class Sdk:
    def __init__(self, root: Path) -> None:
        self.dotnet = root / "dotnet"
        self.roslyn = max(root.glob("sdk/*/Roslyn/bincore"))
        self.assemblies = sorted(root.glob("packs/*.Ref/*/ref/net*/*.dll"))
        newest = int(self.roslyn.parents[1].name.split(".")[0])
        frameworks = [*OLDER_FRAMEWORKS, *(f"NET{major}_0" for major in range(5, newest + 1))]
        self.symbols = ["NET", "NETCOREAPP", f"NET{newest}_0", *(f"{name}_OR_GREATER" for name in frameworks)]

    def build_oracle(self, folder: Path) -> Path:
        program = folder / "oracle.dll"
        for name in ROSLYN_ASSEMBLIES:
            (folder / name).symlink_to(self.roslyn / name)
        (folder / "oracle.runtimeconfig.json").symlink_to(self.roslyn / "csc.runtimeconfig.json")
        references = [f"-r:{path}" for path in (*self.assemblies, *(folder / name for name in ROSLYN_ASSEMBLIES))]
        compiler = [str(self.dotnet), str(self.roslyn / "csc.dll"), "-nologo", "-warn:0"]
        subprocess.run([*compiler, f"-out:{program}", *references, str(PROGRAM)], check=True)
        return program


class ProjectFile:
    """What a `.csproj` and the `Directory.Build.props` above it say. Their conditions are not evaluated."""

    def __init__(self, path: Path, root: Path) -> None:
        self.path = path
        self.name = ".".join(path.relative_to(root).with_suffix("").parts)
        shared = [folder / "Directory.Build.props" for folder in path.parents if folder.is_relative_to(root)]
        self._documents = [ElementTree.parse(file) for file in (*shared, path) if file.is_file()]

    def referenced(self) -> set[Path]:
        return set(self._files("ProjectReference", "Include"))

    def sources(self) -> list[Path]:
        own = {path for path in self.path.parent.rglob("*.cs") if self._owns(path)}
        kept = own - set(self._files("Compile", "Remove"))
        return sorted(kept | set(self._files("Compile", "Include")))

    def usings(self) -> list[str]:
        usings: list[str] = []
        if any(element.text in ("enable", "true") for element in self._elements("ImplicitUsings")):
            usings += IMPLICIT_USINGS
        for element in self._elements("Using"):
            name = element.get("Include")
            if name is None:
                continue
            if alias := element.get("Alias"):
                name = f"{alias} = {name}"
            elif element.get("Static"):
                name = f"static {name}"
            usings.append(name)
        return usings

    def _owns(self, source: Path) -> bool:
        nearest = next(folder for folder in source.parents if any(folder.glob("*.csproj")))
        return nearest == self.path.parent

    def _elements(self, tag: str) -> Iterator[ElementTree.Element]:
        for document in self._documents:
            yield from document.iterfind(f".//{{*}}{tag}")

    def _files(self, tag: str, attribute: str) -> Iterator[Path]:
        for element in self._elements(tag):
            for written in filter(None, element.get(attribute, "").replace("\\", "/").split(";")):
                pattern = re.sub(r"\*\*$", "**/*", written).lstrip("/")
                yield from (path.resolve() for path in self.path.parent.glob(pattern) if path.is_file())


def describe_projects(root: Path, symbols: list[str]) -> Iterator[dict[str, object]]:
    """Each after those that it references. A project also sees what those reference."""
    projects = {path: ProjectFile(path, root) for path in sorted(root.rglob("*.csproj"))}
    direct = {path: project.referenced() & projects.keys() for path, project in projects.items()}
    seen_by: dict[Path, set[Path]] = {}
    for path in TopologicalSorter(direct).static_order():
        seen_by[path] = direct[path].union(*(seen_by[other] for other in direct[path]))
        project = projects[path]
        yield {
            "name": project.name,
            "sources": [str(source) for source in project.sources() if source.suffix == ".cs"],
            "references": sorted(projects[other].name for other in seen_by[path]),
            "usings": project.usings(),
            "symbols": symbols,
        }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--dotnet", type=Path, required=True)
    parser.add_argument("--define", nargs="*", default=[], metavar="SYMBOL")
    options = parser.parse_args()
    root = options.folder.resolve()
    sdk = Sdk(options.dotnet.resolve())
    projects = list(describe_projects(root, sdk.symbols + options.define))
    with tempfile.TemporaryDirectory() as scratch:
        build = Path(scratch, "build.json")
        build.write_text(json.dumps({"assemblies": list(map(str, sdk.assemblies)), "projects": projects}))
        command = [sdk.dotnet, sdk.build_oracle(Path(scratch)), root, build]
        subprocess.run(command, check=True)


if __name__ == "__main__":
    main()
