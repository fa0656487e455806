"""Each use of Numba's private parts. After an upgrade of Numba, a failure here names the file of `jit` to mend."""

import os
import subprocess
import sys
from typing import NamedTuple

import numpy as np
import pytest
from numba.extending import overload

import snakelab
from snakelab.jit import by_address, compiled, entry_point, is_compiling, kernel, lanes, outlined
from snakelab.jit.foreign import Callee, call_address, checked, flat_numbers
from snakelab.jit.intrinsics import atomic_add, atomic_load, leading_zeros, trailing_zeros
from snakelab.jit.packed import RUN, unpack


@compiled
class Tagged(NamedTuple):
    best: int
    snake: int
    tail: np.ndarray

    def run(self, more=1):
        return self.best + self.snake + self.tail[0] + more

    @property
    def twice(self):
        return 2 * self.best


@compiled
class Other(NamedTuple):
    twice: int

    def best(self, a, b):
        return self.twice * a * b


def test_members_belong_to_their_own_class():
    """Every field here is a member of another class, and `run` takes other parameters than the search's."""
    both = kernel(lambda one, other: (one.run(), one.run(10), one.twice, other.twice, other.best(2, b=3)))
    assert both(Tagged(1, 2, np.array([3])), Other(7)) == (7, 16, 2, 7, 42), "jit/members.py"
    assert snakelab.evaluate("greedy", games=2).mean_score > 50


@compiled
@by_address
class Holder(NamedTuple):
    inner: Tagged
    counts: np.ndarray

    @outlined
    def count(self, more):
        self.counts[0] += self.inner.run(more)
        return self.counts[0]


def test_a_tuple_can_be_passed_by_address_to_a_function_that_is_only_linked():
    twice = kernel(lambda holder: holder.count(1) + holder.count(2))
    holders = [Holder(Tagged(best, 2, np.array([3])), np.zeros(1, int)) for best in (1, 11)]
    assert [twice(holder) for holder in holders] == [7 + 15, 17 + 35], "jit/addresses.py"
    assert "optsize" in twice.inspect_llvm(twice.signatures[0]), "jit/linking.py"


def test_indices_are_unsigned():
    """An index of -1 reads the item before the view, where Numba alone would count from the end."""
    assert kernel(lambda array, index: array[index])(np.arange(5)[2:], -1) == 1, "jit/indexing.py"

    @kernel
    def add_one(rows, index):
        rows[index, 0] += 1

    add_one((whole := np.zeros((3, 2)))[1:], -1)
    assert whole[:, 0].tolist() == [1, 0, 0], "jit/indexing.py"


def test_kernels_count_no_references():
    with pytest.raises(Exception, match="NRT"):
        kernel(lambda: np.zeros(3)[0])()


def test_an_entry_point_is_the_compiled_function():
    assert entry_point(kernel(lambda array: array[1]), np.zeros(2))(np.array([3.0, 4.0])) == 4, "jit/__init__.py"


@pytest.mark.parametrize(("zero", "count"), [(lanes.narrow, lanes.NARROW), (lanes.wide, lanes.WIDE)])
def test_lanes(zero, count):
    @kernel
    def work(values, out):
        row = lanes.load(zero(), values, 1)
        total = lanes.multiply_add(row, lanes.spread(row, values, 0), lanes.constant(row, 0.5))
        lanes.store(lanes.where_above(row, zero(), total / row, row * row + row), out, 2)
        return lanes.width(row)

    values, out = np.linspace(-3, 4, count + 1, dtype=np.float32) + np.float32(0.01), np.zeros(count + 3, np.float32)
    assert work(values, out) == count, "jit/lanes.py"
    row = values[1:]
    expected = np.where(row > 0, (row * values[0] + 0.5) / row, row * row + row)
    np.testing.assert_allclose(out, [0, 0, *expected, 0], rtol=1e-5, err_msg="jit/lanes.py")


def test_atomics_and_bit_scans():
    work = kernel(
        lambda counter: (
            atomic_add(counter, 3),
            atomic_load(counter),
            leading_zeros(counter[0]),
            trailing_zeros(counter[0]),
        )
    )
    assert work(np.array([5])) == (5, 8, 60, 3), "jit/intrinsics.py"


def test_a_call_by_address_returns_and_raises():
    inner = checked(lambda values, index: flat_numbers((values[index], True, 0.5))[0])
    callee = Callee(lambda values, index: int(inner(values, index)), (np.arange(3), 0), "", ())
    call = kernel(lambda address, values, index: call_address(address, (values, index)))
    assert call(callee.address, np.arange(3), 2) == 2, "jit/foreign.py"
    with pytest.raises(IndexError):
        call(callee.address, np.arange(3), 3)


def test_a_compile_is_noticed():
    seen = []

    def spy():
        pass

    overload(spy)(lambda: seen.append(is_compiling()) or (lambda: None))
    kernel(lambda: spy())()
    assert (seen[:1], is_compiling()) == ([True], False), "jit/__init__.py"


def test_an_endless_loop_is_ended():
    def endless(turns):
        while turns != -1:
            turns = (turns + 1) % 7
        return turns

    watched = checked(endless)
    callee = Callee(lambda turns: watched(turns), (0,), "", ())
    with pytest.raises(TimeoutError, match="may never end"):
        kernel(lambda address: call_address(address, (np.int64(0),)))(callee.address)


def test_the_cache_serves_a_file_only_for_its_own_signature(tmp_path):
    """Crossed files are what two writers of Numba's own cache can leave."""
    script = (
        "import snakelab; g = snakelab.Game(seed=0); print([float(g.observe(s).sum()) for s in ('grid', 'planes')])"
    )

    def run():
        variables = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
        done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, env=variables, check=True)
        return done.stdout.strip(), "Compiling" in done.stderr

    assert [run(), run()] == [("[0.0, 5.0]", True), ("[0.0, 5.0]", False)], "jit/disk_cache.py"
    files = sorted(tmp_path.glob("cache/**/*.nbc"))
    contents = [file.read_bytes() for file in files]
    for file, data in zip(files, contents[1:] + contents[:1], strict=True):
        file.write_bytes(data)
    assert [run(), run()] == [("[0.0, 5.0]", True), ("[0.0, 5.0]", False)], "jit/disk_cache.py"


@pytest.mark.parametrize("dtype", [np.uint8, np.float32, np.int64])
def test_a_packed_run_is_written_within_its_room(dtype):
    numbers = np.random.default_rng(0).integers(4, size=64, dtype=np.uint8)
    words = (numbers.reshape(-1, 4) << np.arange(0, 8, 2)).sum(axis=1).astype(np.uint8).view(np.int64)
    read = kernel(lambda words, place, out, room: unpack(words, place >> 2, place & 3, out, 2, room))
    for place, room in ((0, 16), (7, 30), (13, 11), (22, 1)):
        read(words, place, out := np.full(40, 9, dtype), room)
        assert out[2:][: min(room, RUN)].tolist() == numbers[place:][: min(room, RUN)].tolist()
        assert {*out[:2], *out[2 + min(room, 16) :]} == {9}
