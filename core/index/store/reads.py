"""A record of what has been read of the index."""

import msgspec


class Reads(msgspec.Struct):
    """It covers the ways in which resolution and frameworks read, and not those of searches."""

    paths: set[str] = set()  # of files whose facts or text were read
    defined: set[str] = set()  # names whose definitions were looked for
    mentioned: set[tuple[str, ...]] = set()  # names whose files were looked for
    present: set[str] = set()  # names of which it was asked whether any file has them

    def include(self, other: "Reads") -> None:
        self.paths |= other.paths
        self.defined |= other.defined
        self.mentioned |= other.mentioned
        self.present |= other.present
