import random

from proofbook.base.cache import Cache


def test_a_value_is_good_only_for_its_key(tmp_path):
    cache = Cache(tmp_path)
    assert [cache.remember("a/b", key, lambda n=n: n) for n, key in enumerate("xxyx")] == [
        0,
        0,
        2,
        3,
    ]
    assert len(list(tmp_path.iterdir())) == 1


def test_any_damage_is_a_miss(tmp_path):
    cache, chance = Cache(tmp_path), random.Random(1)
    cache.put("name", "key", ["some", "words"])
    [file] = tmp_path.iterdir()
    sound = file.read_bytes()
    for cut in range(len(sound)):
        other = bytes([sound[cut] ^ chance.randrange(1, 256)])
        for damaged in (sound[:cut], sound[:cut] + other + sound[cut + 1 :]):
            file.write_bytes(damaged)
            assert cache.get("name", "key") is None


def test_a_cache_that_cannot_be_written_costs_only_time(tmp_path):
    (tmp_path / "file").touch()
    assert Cache(tmp_path / "file" / "below").remember("name", "key", lambda: 1) == 1
