"""The store of what past sessions taught. It outlives their transcripts, and holds no output and no argument."""

import sqlite3
from contextlib import AbstractContextManager

from tokendiet.core.plugins.repository import Repository
from tokendiet.core.userdata import open_store

FILE_NAME = "learned.db"
FORMATS = (
    (
        # `loaded` maps tools to schema tokens, `used` lists tools, and `evidence` and `proposed` are about facts.
        """CREATE TABLE sessions (
            agent TEXT, session TEXT, size INTEGER, started REAL, active REAL, context INTEGER,
            loaded TEXT, used TEXT, evidence TEXT, proposed TEXT, PRIMARY KEY (agent, session))""",
        # The start hook's copy of the facts that stand.
        "CREATE TABLE facts (id TEXT PRIMARY KEY, text TEXT, sessions INTEGER, seen REAL)",
        "CREATE TABLE forgotten (id TEXT PRIMARY KEY)",
        "CREATE TABLE choices (agent TEXT, name TEXT, choice TEXT, PRIMARY KEY (agent, name))",
        # Settings files, and so our rules in them, belong to one working tree.
        """CREATE TABLE rules (
            tree TEXT, agent TEXT, name TEXT, switch TEXT, file TEXT, tokens INTEGER,
            PRIMARY KEY (tree, agent, name))""",
        "CREATE TABLE notices (tree TEXT, agent TEXT, text TEXT, told INTEGER, PRIMARY KEY (tree, agent, text))",
    ),
)


def open_history(repository: Repository, *, write: bool = False) -> AbstractContextManager[sqlite3.Connection]:
    return open_store(repository.data_dir / FILE_NAME, FORMATS, write=write)
