"""The way in which a command was run, worded so that it is safe to store and to repeat.

Arguments are never kept. Of the rest, only plain names and paths are, and only the values of harmless variables.
"""

import re
from pathlib import Path, PurePath
from typing import NamedTuple

from tokendiet.core.sessions.shell import Call

RUNNERS = {"npx": "", "bunx": "", "uvx": "", "sudo": "", "xvfb-run": "", "bash": "", "sh": "", "bundle": "exec"}
RUNNERS |= dict.fromkeys(("uv", "poetry", "pipenv", "pdm", "hatch", "pixi", "rye"), "run")
WITH_SUBCOMMANDS = {
    "npm", "pnpm", "yarn", "bun", "deno", "make", "just", "cargo", "go", "pip", "uv", "poetry", "conda", "apt",
    "apt-get", "brew", "gem", "bundle", "rake", "mvn", "mvnw", "gradle", "gradlew", "dotnet", "docker", "composer",
}  # fmt: skip
PLAIN_WORD = re.compile(r"[\w.~$/-][\w.~$/:+-]{0,79}", re.ASCII)
RANDOM = re.compile(r"(?=[a-zA-Z]*\d)[a-zA-Z\d]{14,}|[a-zA-Z]{24,}|://|\b(?:sk|xox.|glpat)-|\b(?:gh.|npm|hf|sk)_\w{8}")
SECRET_NAME = re.compile(r"KEY|TOKEN|SECRET|PASS|PWD|AUTH|CRED|PIN|COOKIE|SESSION|PRIVATE|SALT|SIGN|DSN|URL|URI", re.I)
HARMLESS_NAME = re.compile(r"LANG|LC_\w+|TZ|[A-Z_]*PATH|\w+_(?:MODULE|ENV|HOME|BACKEND)|\w*ENCODING|GO(?:OS|ARCH)")
HARMLESS_VALUES = {"0", "1", "true", "false", "on", "off", "test", "dev", "development"}
# Never advice, even if it worked.
RECKLESS = re.compile(r"\bsudo\b|force|break-system|no-verify|insecure|unsafe|danger|no-check|trusted-host|_PRELOAD")
MAX_LENGTH = 140


class Way(NamedTuple):
    text: str  # such as "cd web && CI=1 npx jest"; empty if it is not safe to repeat
    launcher: str  # the same without its set-up: "npx jest"
    tool: str  # what it comes down to: "jest"
    arguments: tuple[str, ...]

    @property
    def target(self) -> str:
        return next((word for word in self.arguments if not word.startswith("-")), "")

    @property
    def options(self) -> list[str]:
        return sorted({word.partition("=")[0] for word in self.arguments if re.match(r"--[a-z-]{2,30}(=|$)", word)})


def way_of(call: Call, root: Path) -> Way:
    start, end = _tool_span(call.words)
    words = [inside(word, root) for word in call.words[:end]]
    folder, sourced = inside(call.folder, root).removeprefix("./"), inside(call.sourced, root)
    setup = [f"cd {folder} &&"] * (folder not in ("", ".")) + [f"source {sourced} &&"] * bool(sourced)
    variables = [_assignment(name, inside(value, root)) for name, value in call.variables]
    text = " ".join([*setup, *variables, *words])
    names = [name for name, _ in call.variables]
    safe = len(text) <= MAX_LENGTH and all(map(is_plain, filter(None, [*words, folder, sourced, *names])))
    tool = " ".join([_unversioned(words[start]), *words[start + 1 :]])
    return Way(text if safe else "", " ".join(words), tool, call.words[end:])


def is_plain(word: str) -> bool:
    return bool(PLAIN_WORD.fullmatch(word)) and not RANDOM.search(word)


def inside(path: str, root: Path) -> str:
    """A path in the repository loses the part that is particular to one working tree."""
    prefix = root.as_posix()
    return "." + path.removeprefix(prefix) if path == prefix or path.startswith((f"{prefix}/", f"{prefix}:")) else path


def _tool_span(words: tuple[str, ...]) -> tuple[int, int]:
    """Where the tool's name starts, after any runner, and where its arguments start."""
    start = 0
    while start < len(words) - 1:
        name, following = _unversioned(words[start]), words[start + 1]
        step = 2 if following in ("-m", RUNNERS.get(name)) else int(RUNNERS.get(name) == "" and following[:1] != "-")
        if not step or start + step >= len(words) or (following == "-m" and name not in ("python", "py", "pypy")):
            break
        start += step
    end = start + 1
    if _unversioned(words[start]) in WITH_SUBCOMMANDS and words[end:] and re.fullmatch(r"[a-z][\w:-]*", words[end]):
        end += 2 if words[end] == "run" and name in ("npm", "pnpm", "yarn", "bun") else 1
    return start, end


def _unversioned(program: str) -> str:
    return PurePath(program).name.removesuffix(".exe").rstrip("0123456789.")


def _assignment(name: str, value: str) -> str:
    harmless = (HARMLESS_NAME.fullmatch(name) or value in HARMLESS_VALUES) and not SECRET_NAME.search(name)
    return f"{name}={value if harmless and is_plain(value) else '...'}"
