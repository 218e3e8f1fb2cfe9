import json

from bench.replay import main


def shell(command, output="", exit_code=0):
    return {"tool": "shell", "command": command, "path": None, "exit_code": exit_code, "output": output}


def test_the_replay_scores_each_session_by_what_came_before(tmp_path, capsys):
    missing = [shell("python a.py", "bash: python: command not found", 127), shell("python3 a.py")]
    unseen = [shell("./build", "./build: line 3: cmake: command not found", 127)]
    edit = {"tool": "edit", "command": "Edit", "path": "a.py", "exit_code": 0, "output": ""}
    loop = [shell("pytest", "AssertionError", 1), edit] * 3
    runs = [("a", True, missing + unseen)] * 3 + [("b", False, missing + loop), ("a", False, [shell("python a.py")])]
    rows = [{"id": str(n), "repo": repo, "resolved": ok, "steps": steps} for n, (repo, ok, steps) in enumerate(runs)]
    file = tmp_path / "runs.jsonl"
    file.write_text("\n".join(map(json.dumps, rows)))
    main([str(file), "--format", "json"])
    assert list(json.loads(capsys.readouterr().out).values()) == [[1, 2], [1, 2], [0, 3], [1, 2], [0, 0]]
