"""The index's tables. `database` writes them; `symbol_table`, `mention_table`, `word_table` and `peek` read them."""

from tokendiet.core.index.store import words

NAME_INDEX = "CREATE INDEX IF NOT EXISTS symbols_by_name ON symbols (name COLLATE NOCASE)"
SCHEMA = f"""
CREATE TABLE meta (key TEXT PRIMARY KEY, value) WITHOUT ROWID;
CREATE TABLE files (
    id INTEGER PRIMARY KEY, path TEXT NOT NULL UNIQUE, language TEXT NOT NULL, pack TEXT NOT NULL,
    stamp INTEGER NOT NULL, digest BLOB NOT NULL, lines INTEGER NOT NULL, skipped TEXT NOT NULL,
    problem TEXT NOT NULL, namespaces TEXT NOT NULL);
CREATE TABLE facts (file INTEGER PRIMARY KEY, facts BLOB NOT NULL, terms BLOB NOT NULL);
CREATE TABLE symbols (
    file INTEGER NOT NULL, position INTEGER NOT NULL, name TEXT NOT NULL, kind TEXT NOT NULL, flags INTEGER NOT NULL,
    line INTEGER NOT NULL, qualified TEXT NOT NULL, namespace TEXT, signature TEXT NOT NULL,
    PRIMARY KEY (file, position)) WITHOUT ROWID;
{NAME_INDEX};
CREATE INDEX extensions ON symbols (kind) WHERE kind = 'extension';
CREATE VIRTUAL TABLE mentions USING fts5 (names, content='', detail=none, columnsize=0, tokenize=ascii);
CREATE VIRTUAL TABLE mention_counts USING fts5vocab (mentions, row);
CREATE VIRTUAL TABLE words USING fts5 (
    {", ".join(words.COLUMNS)}, content='', detail=column, tokenize='{words.TOKENIZER}');
CREATE VIRTUAL TABLE word_counts USING fts5vocab (words, row);
CREATE VIRTUAL TABLE word_places USING fts5vocab (words, instance);
"""
