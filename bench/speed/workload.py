"""What is asked and edited. It is drawn from the source text, never from either tool's index."""

import random
import re
import subprocess
from pathlib import Path
from typing import NamedTuple

MAX_FILE_BYTES = 100_000


class Syntax(NamedTuple):
    definition: str  # a pattern whose group is a function's name
    new_function: str


SYNTAX = {
    ".py": Syntax(r"def ([a-z]\w{3,})\(", "\n\ndef {}():\n    return 1\n"),
    ".ts": Syntax(
        r"function ([a-z]\w{3,})|^  ([a-z]\w{3,})(?:<.*>)?\(.*\).* \{$", "\nexport function {}() {{ return 1; }}\n"
    ),
    ".java": Syntax(r"public [\w<> ]+ ([a-z]\w{3,})\(", "\nclass {} {{}}\n"),
    ".c": Syntax(r"^(?:static )?(?:int|void) (\w{4,})\(", "\nint {}(void) {{ return 1; }}\n"),
}


class Workload(NamedTuple):
    names: list[str]
    files: list[Path]
    lines: int

    def add_function(self, number: int) -> str:
        file, name = self.files[number % len(self.files)], f"freshly_added_{number}"
        with file.open("a") as source:
            source.write(SYNTAX[file.suffix].new_function.format(name))
        return name


def draw(repository: Path, count: int, seed: int) -> Workload:
    listed = subprocess.run(["git", "ls-files", "-z"], cwd=repository, capture_output=True, text=True, check=True)
    sources = [path for name in listed.stdout.split("\0") if (path := repository / name).suffix in (*SYNTAX, ".h")]
    sources = [path for path in sources if path.is_file() and not path.is_symlink()]
    lines = sum(path.read_bytes().count(b"\n") for path in sources)
    chance = random.Random(seed)
    chance.shuffle(sources)
    found = {}
    for path in (path for path in sources if path.suffix in SYNTAX and path.stat().st_size < MAX_FILE_BYTES):
        text = path.read_text(errors="replace")
        names = [
            "".join(filter(None, match.groups())) for match in re.finditer(SYNTAX[path.suffix].definition, text, re.M)
        ]
        # Nobody asks who calls a test.
        if (names := [name for name in names if not name.startswith("test")]) and "generated" not in text[
            :1500
        ].lower():
            found[path] = names
        if len(found) > count:
            break
    distinct = sorted({name for names in found.values() for name in names})
    return Workload(chance.sample(distinct, min(count, len(distinct))), list(found), lines)
