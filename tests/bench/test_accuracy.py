import gzip
import io
import json

import pytest

from bench import accuracy, corpus
from bench.oracles import pack
from bench.scoring import Score, read_truth, score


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


def test_scores_any_folder_against_what_an_oracle_printed(tmp_path, monkeypatch, capsys):
    folder = tmp_path / "shop"
    folder.mkdir()
    (folder / "a.c").write_text("int sum(void);\nint sum(void) {}\nint main(void) {\n  sum();\n  lost();\n}\n")
    printed = [(5, "lost", 1), (4, "sum", 1), (4, "sum", 2)]
    rows = [pack.as_row(("a.c", line, name), [("a.c", target)]) for line, name, target in printed]
    truth = tmp_path / "shop.jsonl.gz"
    monkeypatch.setattr("sys.stdin", io.StringIO("\n".join(rows)))
    pack.main([str(truth)])
    assert read_truth(truth) == {("a.c", 4, "sum"): {("a.c", 1), ("a.c", 2)}, ("a.c", 5, "lost"): {("a.c", 1)}}

    accuracy.main(["--folder", str(folder), "--truth", str(truth)])
    assert capsys.readouterr().out.splitlines()[-1].split() == ["shop", "1.000", "0.500", "1.000", "0.500"]
    assert [path.name for path in folder.iterdir()] == ["a.c"]


def test_an_oracle_that_printed_nothing_leaves_no_truth(tmp_path, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO())
    with pytest.raises(SystemExit, match="no calls"):
        pack.main([str(tmp_path / "truth.gz")])
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--folder", "."], "together"),
        (["flask", "--folder", ".", "--truth", __file__], "no corpus"),
        (["--folder", __file__, "--truth", __file__], "is not a folder"),
        (["--folder", ".", "--truth", "."], "is not a file"),
    ],
)
def test_a_folder_needs_its_truth(arguments, message, capsys):
    with pytest.raises(SystemExit):
        accuracy.main(arguments)
    assert message in capsys.readouterr().err
