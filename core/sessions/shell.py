"""Takes an agent's shell command apart, far enough to tell what it ran and which files it wrote."""

import re
from typing import NamedTuple

MAX_LENGTH = 20_000
# Programs that show or move files. What they print is content, not a result.
PLAIN = frozenset((
    "ag", "awk", "bat", "cat", "cd", "chmod", "command", "cp", "cut", "diff", "du", "echo", "egrep", "exit", "false",
    "fd", "file", "find", "git", "grep", "head", "jq", "less", "ln", "ls", "mkdir", "mv", "nl", "patch", "printf",
    "pwd", "rg", "rm", "sed", "set", "sleep", "sort", "stat", "tail", "tee", "test", "touch", "tr", "tree", "true",
    "type", "uniq", "wc", "which", "xargs", "[", "[[", "for", "done", "fi", "apply_patch", "tokendiet",
))  # fmt: skip
PREFIXES = frozenset(("env", "export", "time", "timeout", "exec", "nohup", "if", "then", "else", "do", "!", "{", "}"))
GIT_EDITS = frozenset(("apply", "checkout", "restore", "stash", "revert", "reset", "am", "cherry-pick"))
SOME_FILE = "?"

HEREDOC = r"(?<!<)<<(?!<)-?[ ]*['\"\\]?([A-Za-z_]\w*)['\"]?([^\n]*)\n(?:.*?^[ \t]*\1[ \t]*$|.*)"
TOKEN = r"""#[^\n]*|(\d?>[>&|]?|&>>?|<+)|([;&|()\n]+)|((?:'[^']*'|"(?:\\.|[^"\\])*"|\\.|[^\s;&|()<>'"\\])+)"""


class Call(NamedTuple):
    """One program of a command line, with the set-up that the line gave it."""

    words: tuple[str, ...]
    variables: tuple[tuple[str, str], ...] = ()
    folder: str = ""
    sourced: str = ""
    masked: bool = False  # a later program decides the line's exit code

    @property
    def program(self) -> str:
        return self.words[0].rpartition("/")[2]


class Script(NamedTuple):
    calls: list[Call]  # without the plain programs
    plain: list[Call]
    written: list[str]  # SOME_FILE where the line does not say which
    folder: str = ""  # where the line leaves the shell
    exports: bool = False  # it changes the shell's variables


def parse(command: str) -> Script:
    script = Script([], [], [])
    exported: dict[str, str] = {}
    folder = sourced = ""
    parts = _split(command, script.written)
    for index, (words, _) in enumerate(parts):
        variables = exported if words[:1] == ["export"] else dict(exported)
        words = _without_prefixes(words, variables)
        if not words:
            continue
        if words[0] == "cd":
            folder = "".join(words[1:2])
        elif words[0] in ("source", "."):
            sourced = "".join(words[1:2])
        else:
            masked = any(joint != "&&" for _, joint in parts[index:-1])
            call = Call(tuple(words), tuple(sorted(variables.items())), folder, sourced, masked)
            script.written.extend(_edited_by(call))
            (script.plain if call.program in PLAIN else script.calls).append(call)
    return script._replace(folder=folder, exports=bool(exported or sourced))


def _split(command: str, written: list[str]) -> list[tuple[list[str], str]]:
    """Each program's words and the operator after it. Redirections go to `written`."""
    text = command[:MAX_LENGTH].replace("\r\n", "\n").replace("\\\n", " ")
    if "<<" in text:
        text = re.sub(HEREDOC, r"\2", text, flags=re.S | re.M)
    parts: list[tuple[list[str], str]] = []
    words: list[str] = []
    redirect = ""
    for arrow, joint, word in re.findall(TOKEN, text + "\n", re.S):
        word = word.replace("'", "").replace('"', "")
        if joint and words:
            parts.append((words, joint.strip("\n()")))
            words = []
        elif word and not redirect:
            words.append(word)
        elif word and redirect.endswith(">") and _shows_text(words) and not word.startswith("/dev/"):
            written.append(word)
        redirect = arrow
    return parts


def _shows_text(words: list[str]) -> bool:
    """A check that writes its own log edits nothing."""
    return not words or words[0] in PLAIN


def _without_prefixes(words: list[str], variables: dict[str, str]) -> list[str]:
    for index, word in enumerate(words):
        name, equals, value = word.partition("=")
        if equals and name.isidentifier():
            variables[name] = value
        elif word not in PREFIXES and not (index and words[index - 1] == "timeout"):
            return words[index:]
    return []


def _edited_by(call: Call) -> list[str]:
    arguments = call.words[1:]
    if call.program in ("sed", "perl") and any(re.match(r"-[a-zA-Z]?i|--in-place", word) for word in arguments):
        return [arguments[-1]]
    if call.program in ("cp", "mv"):
        return list(arguments[-1:])
    if call.program in ("patch", "apply_patch") or (call.program == "git" and GIT_EDITS & set(arguments[:1])):
        return [SOME_FILE]
    return []
