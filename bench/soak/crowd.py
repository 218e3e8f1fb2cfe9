"""Servers, hooks and commands on one repository while files change and branches switch."""

import itertools
import random
import time
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from functools import partial

from bench.processes import TOKENDIET, CallError, Place, Server, hook_payload
from bench.soak import site

MAX_LOG_BYTES = 64 << 20
BUILDING = "The index is being built"


class Crowd:
    def __init__(self, place: Place, seconds: float, seed: int) -> None:
        self.place = place
        self.seed = seed
        self.end = time.monotonic() + seconds
        self.counts: Counter[str] = Counter()
        self.problems: list[str] = []
        self.notes: list[str] = []

    def run(self, servers: int) -> None:
        others = (self._switch, self._hook, self._command, self._watch_log)
        jobs = [partial(self._agent, number) for number in range(servers)] + [
            partial(self._repeat, job) for job in others
        ]
        with ThreadPoolExecutor(len(jobs)) as pool:
            for job in [pool.submit(job) for job in jobs]:
                job.result()
        if self.counts["largest write-ahead log, bytes"] > MAX_LOG_BYTES:
            self.problems.append("the write-ahead log grew past its bound")
        self.problems += site.differences(self.place, self.notes)

    def _repeat(self, job: Callable[[int], None]) -> None:
        for turn in itertools.count():
            try:
                job(turn)
            except CallError as error:
                self.problems.append(f"error: {error}")
            if time.monotonic() > self.end:
                return

    def _agent(self, number: int) -> None:
        chance, file = random.Random(self.seed + number), self.place.repository / f"agent{number}.py"
        with closing(Server(self.place, (TOKENDIET, "serve"))) as server:

            def call(tool: str, **arguments: str) -> str:
                while (reply := server.call(tool, **arguments)).startswith(BUILDING):
                    self.counts["replies that said to wait for the index"] += 1
                self.counts["answers"] += 1
                return reply

            def work(turn: int) -> None:
                body = f"return shared() + {turn}  # mark"
                file.write_text("from shared import shared\n" + "\n" * (turn % 7) + f"def own{number}():\n    {body}\n")
                reply = call("symbol_context", name=f"own{number}")
                if f"{turn % 7 + 3}\t" not in reply or body not in reply:
                    self.problems.append(f"stale: expected {body!r} in {reply!r}")
                if chance.random() < 0.2:
                    note = f"agent {number} learned fact {turn}."
                    call("notes", action="add", target=f"own{number}", text=note)
                    self.notes.append(note)
                tool, argument = chance.choice([("impact", "target"), ("find_symbol", "query"), ("repo_map", "focus")])
                call(tool, **{argument: f"use_{chance.randrange(10)}"})
                time.sleep(chance.random() * 0.3)

            self._repeat(work)

    def _switch(self, turn: int) -> None:
        self.place.output("git", "checkout", "-q", ("one", "two")[turn % 2])
        self.counts["branch switches"] += 1
        time.sleep(2)

    def _hook(self, turn: int) -> None:
        start = hook_payload(self.place, "SessionStart", source="startup")
        prompt = hook_payload(self.place, "UserPromptSubmit", prompt="why does `Part1.step_1` fail?")
        self.place.output(TOKENDIET, "hook", "--via", "claude", stdin=(start, prompt)[turn % 2])
        self.counts["hooks"] += 1
        time.sleep(0.5)

    def _command(self, turn: int) -> None:
        note = f"the command line learned fact {turn}."
        self.place.output(TOKENDIET, "note", "add", "shared", note)
        self.notes.append(note)
        self.place.output(TOKENDIET, "context", "shared")
        self.counts["commands"] += 2
        time.sleep(1)

    def _watch_log(self, turn: int) -> None:
        with suppress(FileNotFoundError):
            sizes = [file.stat().st_size for file in (self.place.repository / ".tokendiet").glob("*-wal")]
            self.counts |= Counter({"largest write-ahead log, bytes": max(sizes, default=0)})
        time.sleep(0.1)
