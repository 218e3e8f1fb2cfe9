import json

from bench import localise


def test_it_counts_hits_and_misses(shop, tmp_path, capsys):
    tasks = [("discounts lapse too early", "shop/coupon.py"), ("rounding for the tax office", "shop/shipping.py")]
    lines = [json.dumps({"task": task, "files": [file]}) for task, file in tasks]
    (tmp_path / f"{shop.root.name}.jsonl").write_text("\n".join(lines))
    localise.main([str(tmp_path), "--repositories", str(shop.root.parent), "--misses"])
    *_, miss, mean = capsys.readouterr().out.splitlines()
    assert mean.split()[:5] == ["mean", "2", "0.500", "0.500", "0.500"]
    assert "got shop/money.py" in miss
