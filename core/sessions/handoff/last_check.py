"""A failed check in a few words that are safe to store: its launcher, the files that it names, and the error's type."""

import os
import re

from tokendiet.core.plugins.repository import Repository
from tokendiet.core.sessions.checks import FAILING_TEST, Failure
from tokendiet.core.sessions.microskills.ways import inside, is_plain, way_of
from tokendiet.core.sessions.shell import Script

SHOWN = 3


def described(script: Script, failure: Failure, repository: Repository) -> str:
    way = way_of(script.calls[-1], repository.root)
    if not way.text:
        return ""
    folder = repository.root / script.calls[-1].folder
    words = (inside(word, repository.root) for word in way.arguments)
    files = [word for word in words if is_plain(word) and os.path.lexists(folder / word.partition("::")[0])]
    command = " ".join([way.text, *files[:SHOWN], *["..."] * (len(files[:SHOWN]) < len(way.arguments))])
    failing = (line for line in failure.lines if re.match(FAILING_TEST, line))
    tests = [name for line in failing for name in re.findall(r"\b[Tt]est\w+(?![\w./])", line)[:1] if is_plain(name)]
    errors = re.findall(r"\b[A-Z][A-Za-z]{0,24}(?:Error|Exception)\b", failure.lines[-1])
    details = ", ".join([*list(dict.fromkeys(tests))[:SHOWN], *errors[:1]])
    return f"`{command}` ({details})" if details else f"`{command}`"
