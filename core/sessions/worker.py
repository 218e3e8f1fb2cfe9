"""The process that hooks start: `python -m ... ROOT learn STARTING` or `ROOT judge AGENT SESSION SUBAGENT`."""

import faulthandler
import sys
import traceback

from tokendiet.core.plugins.errors import UserError
from tokendiet.core.plugins.repository import Repository, find_repository
from tokendiet.core.sessions.hook_state import log_fault
from tokendiet.core.sessions.learning import learn
from tokendiet.core.settings import load_settings

LIFETIME_SECONDS = 120


def work(repository: Repository, job: str, *arguments: str) -> None:
    settings = load_settings(repository)
    if job == "judge":
        from tokendiet.core.sessions.helpers.judge import judge

        judge(repository, settings, *arguments)
        return
    learn(repository, starting=arguments[0])
    if settings["helpers.proposer"] and settings["microskills.enabled"]:
        from tokendiet.core.sessions.helpers.proposer import propose

        propose(repository, settings)


if __name__ == "__main__":
    # Each session is committed as it is read, so the next run goes on from where this one was stopped.
    faulthandler.dump_traceback_later(LIFETIME_SECONDS, exit=True)
    try:
        work(find_repository(sys.argv[1]), *sys.argv[2:])
    except Exception as error:
        log_fault(str(error) if isinstance(error, UserError) else traceback.format_exc())
