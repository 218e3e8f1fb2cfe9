"""The bodies that a C function has in other configurations. The compiler sees one configuration, and ctags all."""

import json
import posixpath
import subprocess
from collections import defaultdict
from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from bench.oracles.pack import CallSite, NameLine

CTAGS = "ctags -R -f - --output-format=json --if0=yes --languages=C --map-C=+.h --kinds-C=f --fields=NFnf"


class Body(NamedTuple):
    place: NameLine
    is_static: bool


class Variants:
    def __init__(self, root: Path, compiled: Collection[str]) -> None:
        self._compiled = compiled
        self._bodies: dict[str, list[Body]] = defaultdict(list)
        listed = subprocess.run(CTAGS.split(), cwd=root, check=True, stdout=subprocess.PIPE).stdout
        for tag in map(json.loads, listed.splitlines()):
            self._bodies[tag["name"]].append(Body(NameLine(tag["path"], tag["line"]), tag.get("file", False)))

    def of(self, call: CallSite, targets: set[NameLine], linkable: set[NameLine]) -> set[NameLine]:
        """Those in another `#if` branch of a target's file, or in a file outside this build.

        A caller in the folder of the compiled body, such as `unix/`, cannot reach another folder's, such as `win/`.
        """
        folder = posixpath.dirname(call.file)
        is_portable = all(posixpath.dirname(body.file) != folder for body in linkable)
        files = {target.file for target in targets}

        def could_be_linked(body: Body) -> bool:
            if not linkable or body.is_static or body.place.file in self._compiled:
                return False
            return is_portable or posixpath.dirname(body.place.file) == folder

        return {body.place for body in self._bodies[call.name] if body.place.file in files or could_be_linked(body)}
