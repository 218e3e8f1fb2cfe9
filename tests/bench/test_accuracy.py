import gzip
import json

import pytest

from bench import accuracy, corpus
from bench.scoring import Score, score


def test_precision_counts_judged_edges_and_recall_counts_sites_with_a_target():
    right, wrong = ("lib.py", 1), ("lib.py", 9)
    truth = {("a.py", 1, "f"): {right}, ("a.py", 2, "f"): {right}, ("a.py", 3, "len"): set()}
    calls = {("a.py", 1, "f"): {right, wrong}, ("a.py", 3, "len"): {right, wrong}, ("a.py", 4, "unjudged"): {wrong}}
    assert score(truth, calls) == Score(precision=0.25, recall=0.5)
    assert score(truth, {}) == Score(0, 0)


def test_scores_a_copy_of_the_corpus_in_corpus_dir(tmp_path, monkeypatch, capsys):
    root = tmp_path / "flask"
    root.mkdir()
    (root / "a.py").write_text(
        "class Cart:\n    def add_up(self): ...\nCart()\nlambda x: x.add_up()\nlambda x: x.total()\n"
    )
    rows = [
        {"file": "a.py", "line": line, "name": name, "targets": [{"file": "a.py", "line": target}]}
        for line, name, target in [(3, "Cart", 1), (4, "add_up", 2), (5, "total", 2)]
    ]
    (tmp_path / "truth.gz").write_bytes(gzip.compress("\n".join(map(json.dumps, rows)).encode()))
    monkeypatch.setenv("CORPUS_DIR", str(tmp_path))
    monkeypatch.setattr(accuracy, "TRUTH", {"flask": tmp_path / "truth.gz"})
    accuracy.main(["--misses", "1"])
    assert [" ".join(line.split()) for line in capsys.readouterr().out.splitlines()[2:]] == [
        "flask 1.000 0.333 1.000 0.667",
        "missed a.py:5 total: got nothing, want a.py:2",
        "mean 1.000 0.333 1.000 0.667",
    ]
    assert [path.name for path in root.iterdir()] == ["a.py"]


def test_each_truth_has_a_corpus_and_other_names_are_refused(capsys):
    assert len(accuracy.TRUTH.keys() & corpus.corpora().keys()) == len(accuracy.TRUTH) == 8
    with pytest.raises(SystemExit):
        accuracy.main(["rack"])
    assert "no truth for rack" in capsys.readouterr().err
