from bench.soak import site
from bench.soak.crowd import Crowd
from bench.soak.kills import Killer


def test_several_agents_at_once(tmp_path):
    crowd = Crowd(site.create(tmp_path, modules=30), seconds=6, seed=1)
    crowd.run(servers=3)
    assert crowd.problems == []
    assert crowd.counts["answers"] > 0
    assert crowd.notes


def test_kills_at_random_moments(tmp_path):
    killer = Killer(site.create(tmp_path, modules=30), seed=1)
    killer.run(kills=5)
    assert killer.problems == []
