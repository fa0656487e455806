import io
import json
import zipfile
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import snakelab
from snakelab import InputError
from snakelab.api.loading import load_population
from snakelab.formats.catalogue import decode

LINE = ",".join(str(number / 10) for number in range(-9, 9))


def test_json_comes_back_exactly(reference):
    snakelab.export(snakelab.import_agent(reference / "rays-best.json"))
    assert json.loads(Path("best.json").read_text()) == json.loads((reference / "rays-best.json").read_text())


def test_npz_comes_back_exactly(reference):
    source = reference / "compact-population.npz"
    with np.load(source) as original, np.load(snakelab.export(source)) as ours:
        np.testing.assert_array_equal(ours["population"], original["population"])
        np.testing.assert_allclose(ours["gameStats"], original["gameStats"], rtol=1e-15)
        np.testing.assert_array_equal(snakelab.load(source).decider.genes, original["population"][450])


@pytest.mark.parametrize(("name", "count", "champion"), [("population.txt", 20, 0), ("best.txt", 3, -1)])
def test_text_comes_back_exactly(reference, name, count, champion):
    lines = (reference / name).read_text().splitlines()
    assert len(load_population(reference / name).genes) == count
    assert snakelab.export(reference / name).read_text().splitlines() == lines
    assert np.array_equal(snakelab.load(lines[champion]).decider.genes, snakelab.load(reference / name).decider.genes)


@pytest.mark.parametrize(
    ("recipe", "name", "least"),
    [("rays", "rays-best.json", 90), ("compact", "compact-population.npz", 12), ("move-scorer", "population.txt", 0)],
)
def test_the_originals_start_a_population(reference, recipe, name, least):
    changes = {"trainer.population": 20, "trainer.games": 8}
    run = snakelab.train(recipe, start_from=reference / name, generations=1, set=changes)
    assert run.metrics[0]["champion_score"] >= least
    if recipe != "rays":
        assert run.champion.decider.genes.tolist() in load_population(reference / name).genes.tolist()


@pytest.mark.parametrize(("recipe", "file"), [("rays", "a.json"), ("compact", "a.npz"), ("move-scorer", "a.txt")])
def test_an_exported_run_plays_as_its_champion(small_runs, recipe, file):
    run = small_runs[recipe]
    exported = snakelab.export(run, file)
    np.testing.assert_array_equal(*(snakelab.evaluate(agent, games=30).outcomes for agent in (run, exported)))


def test_a_runs_history_exports(small_runs):
    lines = snakelab.export(small_runs["move-scorer"], "best.txt").read_text().splitlines()
    assert [line.split(":")[0] for line in lines] == [str(generation) for generation in range(1, 13)]


def test_numbers_are_written_as_java_does():
    line = "1.5E-4,1.0E7,-1.0E-10,0.001,0.0,9999999.0," + ",".join(["1.0"] * 12)
    assert snakelab.export(line).read_text() == line + "\n"


@pytest.mark.parametrize("text", [LINE, f"\ufeff{LINE}\r\n\r\n", f"  12: {LINE.replace(',', ' , ')} ", f"\n{LINE},\n"])
def test_a_line_as_people_save_or_paste_it(text):
    Path("line").write_bytes(text.encode())
    for source in ("line", text.lstrip("\ufeff")):
        assert snakelab.load(source).decider.genes.tolist() == [number / 10 for number in range(-9, 9)]


def test_an_agent_that_the_original_would_play_differently_is_not_exported():
    run = snakelab.train("rays", generations=1, set={"network.activation": "tanh", "trainer.population": 4})
    with pytest.raises(InputError, match=r"needs the network.*relu.*has.*tanh"):
        snakelab.export(run)
    assert not Path("best.json").exists()


class Trap:
    def __reduce__(self):
        return Path.touch, (Path("sprung"),)


def test_a_pickle_in_an_npz_is_not_run():
    np.savez("a.npz", population=np.array([Trap()]), gameStats=np.zeros(3))
    with pytest.raises(InputError, match="plain array"):
        snakelab.load("a.npz")
    assert not Path("sprung").exists()


def test_a_header_that_claims_a_huge_array_is_refused():
    header = io.BytesIO()
    np.lib.format.write_array_header_1_0(header, {"descr": "<f8", "fortran_order": False, "shape": (10**9, 268)})
    with zipfile.ZipFile("a.npz", "w") as archive:
        archive.writestr("population.npy", header.getvalue())
    with pytest.raises(InputError, match="limit"):
        snakelab.load("a.npz")


@pytest.fixture(scope="module")
def samples(small_runs, tmp_path_factory):
    folder = tmp_path_factory.mktemp("samples")
    names = {"rays": "a.json", "compact": "a.npz", "move-scorer": "best.txt"}
    files = [snakelab.export(small_runs[recipe], folder / name) for recipe, name in names.items()]
    return [file.read_bytes() for file in [*files, small_runs["rays"].folder.best]]


def test_cut_off_files_are_refused(samples):
    for data in samples:
        with pytest.raises(InputError, match=r"cut off|has \d+ numbers"):
            decode(data[: len(data) - 100], "file")


@settings(max_examples=600)
@given(
    st.integers(0, 3), st.integers(-200, 1500), st.binary(min_size=1, max_size=3) | st.sampled_from([b"9", b"-", b'"'])
)
def test_damaged_files_open_or_get_a_message(samples, which, place, patch):
    data = bytearray(samples[which])
    data[place : place + len(patch)] = patch
    with suppress(InputError):
        assert np.isfinite(decode(bytes(data), "file").genes).all()


def test_an_exported_history_ends_on_the_champion():
    run = snakelab.train("move-scorer", generations=20, set={"keep": 8})
    assert run.metrics[-1]["validation_score"] < run.metrics[-1]["champion_score"]
    assert (
        snakelab.load(snakelab.export(run, format="best")).decider.genes.tolist() == run.champion.decider.genes.tolist()
    )
