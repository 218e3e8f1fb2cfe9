"""What one session shows about the environment: what failed, what worked instead, and what simply worked."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path, PurePath
from typing import NamedTuple

from tokendiet.core.plugins.events import ToolUse
from tokendiet.core.sessions import shell
from tokendiet.core.sessions.checks import digest, failure_of, plain_lines
from tokendiet.core.sessions.microskills.symptoms import KINDS, UNEXPLAINED, Scope, Symptom, symptoms_in
from tokendiet.core.sessions.microskills.ways import RECKLESS, Way, inside, is_plain, way_of

REMEDY_WITHIN = 10  # commands
OPEN_TROUBLES = 40
MAX_PROOFS = 1000
EXTRAS = ("rg", "jq", "fd", "ag", "bat", "tree")  # plain programs that a machine may lack
QUESTIONS = ("--version", "--help", "--collect-only", "--list", "--dry-run")  # a run with one does no work
INSTALLABLE = ("command", "module", "permission")
INSTALLS = re.compile(r"\b(?:install|sync|add|ci|develop|venv|virtualenv|chmod|ln|alias|build_ext)\b")
NEW_ENVIRONMENT = re.compile(r"-m venv|virtualenv |uv venv|conda create")
# A name that only an output gave must be too short to carry a sentence.
SHORT_NAME = re.compile(
    r"@?[a-zA-Z\d]{1,16}(?:[_./-][a-zA-Z\d]{1,12})?|[A-Z\d]+(?:_[A-Z\d]+){0,2}_(?:KEY|URL|MODULE|TOKEN)"
)


class Sighting(NamedTuple):
    kind: str
    subject: str
    way: str
    remedy: str
    proofs: list[str]  # digests of the runs that would disprove it, had they worked
    installed: bool = False  # the session cured it by installing something


class Evidence(NamedTuple):
    sightings: list[Sighting]
    proofs: list[str]  # digests of what worked before the session changed its environment


@dataclass
class Trouble:
    """A failure whose remedy may yet come."""

    symptom: Symptom
    way: Way
    scope: Scope
    proofs: list[str]
    position: int
    edits: int
    installs: int
    remedy: str = ""
    installed: bool = False


@dataclass
class Observer:
    root: Path
    troubles: dict[tuple[Symptom, str], Trouble] = field(default_factory=dict)
    proofs: dict[str, None] = field(default_factory=dict)
    written: set[str] = field(default_factory=set)  # the names in the paths that the session wrote
    typed: set[str] = field(default_factory=set)  # the words of its commands
    position: int = 0
    edits: int = 0
    installs: int = 0
    folder: str = ""
    shell_changed: bool = False
    own_environment: bool = False

    def see(self, tool: ToolUse) -> None:
        script = shell.parse(tool.command if tool.kind == "shell" else "")
        for path in [*script.written, *(tool.paths if tool.kind == "edit" else ())]:
            self.edits += 1
            self.written |= {PurePath(path).stem, *PurePath(inside(path, self.root)).parts}
        self._see_extras(tool, [call for call in script.plain if call.words[0] in EXTRAS])
        if script.calls:
            self.position += 1
            self.typed.update(re.findall(r"[\w@/.-]+", tool.command[: shell.MAX_LENGTH]))
            self._see_calls(tool, script)
        elif script.folder:
            self.folder = script.folder
        self.shell_changed |= script.exports or inside(script.folder, self.root) not in ("", ".")
        self.installs += tool.command.startswith(("chmod ", "ln ")) and not tool.exit_code

    def evidence(self) -> Evidence:
        sightings = [
            Sighting(*_named(trouble), trouble.way.text, trouble.remedy, trouble.proofs, trouble.installed)
            for trouble in self.troubles.values()
            if self._is_telling(trouble)
        ]
        return Evidence(sightings, list(self.proofs)[:MAX_PROOFS])

    def _see_extras(self, tool: ToolUse, calls: list[shell.Call]) -> None:
        """All that such a program's output can tell is that the program is missing."""
        for call in calls:
            missing = Symptom("command", call.program)
            if "not found" in tool.output and missing in symptoms_in(plain_lines(tool.output)):
                self._see_trouble(missing, [way_of(shell.Call(call.words), self.root)], [])
            elif tool.output and not (tool.exit_code or self.installs or "/dev/null" in tool.command):
                self.proofs[digest(call.program)] = None

    def _see_calls(self, tool: ToolUse, script: shell.Script) -> None:
        ways = [way_of(call._replace(folder=call.folder or self.folder), self.root) for call in script.calls]
        failed = failure_of(tool, script) is not None
        hidden = tool.exit_code is None or any(call.masked for call in script.calls)
        lines = plain_lines(tool.output) if failed or hidden else []
        symptoms = symptoms_in(lines)
        for symptom in symptoms or [Symptom(UNEXPLAINED)] * (failed and len(ways) == 1):
            self._see_trouble(symptom, ways, lines)
        if symptoms or "||" in tool.command or (hidden and "/dev/null" in tool.command):
            return
        for way in ways[:1] if failed else ways:
            self._see_run(way, passed=not failed)
            if not (failed or self.installs or self.shell_changed):
                imported = re.findall(r"\b(?:import|from|require)[ ('\"]+([\w@/.-]+)", tool.command[: shell.MAX_LENGTH])
                self.proofs |= dict.fromkeys(digest(f"{way.text}\n{name}") for name in imported)
            self.installs += not failed and bool(INSTALLS.search(f"{way.tool} {way.target}"))
        self.own_environment |= bool(NEW_ENVIRONMENT.search(tool.command))

    def _see_trouble(self, symptom: Symptom, ways: list[Way], lines: list[str]) -> None:
        kind, subject = symptom.kind, inside(symptom.subject, self.root)
        scope = KINDS[kind].scope
        named = [way for way in ways if subject and subject in way.launcher.split()]
        suspects = named[:1] or [way for way in ways if re.search(KINDS[kind].culprit, way.tool)]
        if not suspects:
            return
        way = suspects[-1]
        if named:
            scope = "program"
        elif kind in ("command", "permission", "task") or (kind == "module" and not _is_imported(subject, lines)):
            symptom = Symptom(UNEXPLAINED)
        if self.own_environment and (way.text != way.launcher or "/" in way.launcher):
            return
        scope = "target" if symptom.kind == UNEXPLAINED else scope
        proofs = [] if scope == "target" and self._is_scratch(way) else [_proof(way, scope)]
        if symptom.kind == "command":
            proofs = [digest(subject)]
        elif symptom.kind == "module":
            proofs.append(digest(f"{way.text}\n{subject}"))
        key = (symptom if symptom.kind == UNEXPLAINED else Symptom(kind, subject), way.text)
        trouble = Trouble(key[0], way, scope, proofs, self.position, self.edits, self.installs)
        if not (earlier := self.troubles.get(key)) or not earlier.remedy:
            self.troubles.pop(key, None)
            self.troubles[key] = trouble

    def _see_run(self, way: Way, *, passed: bool) -> None:
        """A run without a symptom. If it failed all the same, it still shows that its program starts."""
        if not self.installs and not self.shell_changed and way.text:
            scopes: list[Scope] = ["program", "options", "target"] if passed else ["program"]
            self.proofs |= dict.fromkeys(_proof(way, scope) for scope in scopes)
            if not re.search(r"\b(?:source |PATH=)", way.text):
                self.proofs[digest(way.launcher.split()[0])] = None
        for key, trouble in list(islice(reversed(self.troubles.items()), OPEN_TROUBLES)):
            if trouble.remedy or not (passed or trouble.scope == "program"):
                continue
            if trouble.installs != self.installs:
                trouble.installed |= way.text == trouble.way.text and trouble.symptom.kind in INSTALLABLE
            elif (way.text, way.arguments) == (trouble.way.text, trouble.way.arguments):
                avoided = trouble.symptom.kind in ("encoding", "module") and self.edits != trouble.edits
                if not (avoided or self.shell_changed):
                    del self.troubles[key]  # the cause was in the code, or passed by itself
            elif self.position - trouble.position <= REMEDY_WITHIN:
                at_once = self.position - trouble.position == 1
                trouble.remedy = _remedy(trouble, way, edited=self.edits != trouble.edits, at_once=at_once)

    def _is_scratch(self, way: Way) -> bool:
        return "-c" in way.arguments or PurePath(way.target).name in self.written

    def _is_own(self, subject: str) -> bool:
        """Whether it names a file or a folder that the session wrote."""
        return not self.written.isdisjoint(PurePath(subject).name.split("."))

    def _is_telling(self, trouble: Trouble) -> bool:
        kind, subject = trouble.symptom
        if not trouble.way.text or (kind == UNEXPLAINED and not trouble.remedy):
            return False
        if self._is_own(subject) and not trouble.remedy:
            return False
        return not subject or (is_plain(subject.lstrip("@")) and (subject in self.typed or _is_short(subject)))


def observe(tools: Iterable[ToolUse], root: Path) -> Evidence:
    observer = Observer(root)
    for tool in tools:
        observer.see(tool)
    return observer.evidence()


def replaced(failed: Way, working: Way) -> Sighting:
    """The sighting of one way failing where another does the job."""
    subject = _pair(failed.text, working.text)
    return Sighting(UNEXPLAINED, subject, failed.text, working.text, [_proof(failed, "target")])


def _remedy(trouble: Trouble, way: Way, *, edited: bool, at_once: bool) -> str:
    """How `way` did the work that failed, if it did."""
    failed = trouble.way
    if edited and trouble.scope == "target" and trouble.symptom.kind in (UNEXPLAINED, "module"):
        return ""
    same_tool = way.tool == failed.tool and (trouble.scope != "target" or way.target == failed.target)
    same_arguments = way.arguments == failed.arguments and bool(way.target)
    same_task = way.tool.split()[1:][-1:] == failed.tool.split()[1:][-1:] != [] and way.target == failed.target
    both_test = way.tool != failed.tool and all("test" in each.tool for each in (way, failed))
    other_tests = both_test and at_once and not edited and set(QUESTIONS).isdisjoint(way.options)
    added = [option for option in way.options if option not in (*failed.options, *QUESTIONS)]
    if way.text == failed.text:
        kept = set(failed.arguments) <= set(way.arguments)
        text = " ".join([way.text, *added]) if added and kept and not edited else ""
    else:
        text = way.text if same_tool or same_arguments or same_task or other_tests else ""
    return "" if RECKLESS.search(" ".join([text, *added])) else text


def _named(trouble: Trouble) -> Symptom:
    """An unexplained failure is the same one only where the same change cured it."""
    if trouble.symptom.kind == UNEXPLAINED:
        return Symptom(UNEXPLAINED, _pair(trouble.way.text, trouble.remedy))
    return trouble.symptom


def _pair(failed: str, remedy: str) -> str:
    return digest(f"{failed}\n{remedy}")


def _proof(way: Way, scope: Scope) -> str:
    detail = {"program": "", "options": " ".join(way.options), "target": way.target}[scope]
    return digest(f"{scope}\n{way.text}\n{detail}")


def _is_imported(module: str, lines: list[str]) -> bool:
    """False for a name that was looked up at run time, which is data rather than a dependency."""
    if module.endswith(".__main__"):
        return False
    dynamic = any("_gcd_import" in line or "import_module(" in line for line in lines[-8:])
    return not dynamic or any(re.match(rf"(?:import|from) {re.escape(module)}\b", line) for line in lines)


def _is_short(name: str) -> bool:
    return bool(SHORT_NAME.fullmatch(name))
