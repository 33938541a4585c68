"""Each compiled kernel against its plain twin, on seeded shapes."""

import random
import subprocess
import sys

import pytest
import torch
from small_models import SMALL

from slender_tasks.decoding import kernels, rounding
from slender_tasks.decoding.attention import PlainAttention
from slender_tasks.decoding.kernels.attention import KernelAttention
from slender_tasks.decoding.prefixes import Prefix
from slender_tasks.decoding.steps import Cache, Feed, Step

CPU = torch.device("cpu")
needs_avx2 = pytest.mark.skipif(not torch.cpu._is_avx2_supported(), reason="the linear kernel is for AVX2")


def linear(*arguments):
    """Importing it compiles it, which only AVX2 can."""
    from slender_tasks.decoding.kernels.linear import linear

    return linear(*arguments)


def seeded(seed):
    torch.manual_seed(seed)
    return random.Random(seed)


@needs_avx2
@pytest.mark.parametrize("seed", range(30))
def test_linear_equals_pytorchs(seed):
    generator = seeded(seed)
    inputs = torch.randn(generator.choice([0, 1, 15, 16, 17, 70]), 16 * generator.randrange(1, 40))
    weights = torch.randn(generator.choice([1, 5, 6, 97, 300]), inputs.shape[1]).bfloat16()
    for stored in (weights, weights.float()):
        torch.testing.assert_close(linear(inputs, stored), inputs @ weights.float().T, atol=1e-3, rtol=1e-4)


def by_twin(inputs, numbers):
    return rounding.rounded_by_block(rounding.rotate(inputs)) @ numbers.float().T


@needs_avx2
@pytest.mark.parametrize("seed", range(30))
def test_8_bit_linear_equals_its_twin(seed):
    generator = seeded(seed)
    inputs = torch.randn(generator.choice([1, 15, 16, 17, 70]), 64 * generator.randrange(1, 40))
    inputs[:, 0] *= generator.choice([0, 1, 1000])
    numbers, _ = rounding.quantize(torch.randn(generator.choice([5, 6, 97, 300]), inputs.shape[1]))
    expected = by_twin(inputs, numbers)
    # A number that lies halfway may round either way.
    assert (
        linear(inputs, numbers, torch.ones(len(numbers)), torch.ones(inputs.shape[1])) - expected
    ).norm() < 1e-3 * expected.norm()


@needs_avx2
@pytest.mark.parametrize("count", [1, 2, 3, 4, 5, 8, 16, 32, 64])
def test_16_bit_sums_hold_where_inputs_equal_the_weights(count):
    """That is the largest product, whether it stands in a few numbers or in all."""
    pattern = (torch.arange(64) < count).float()
    rotated = torch.stack([pattern, -pattern, pattern * (torch.arange(64) % 4 < 2), torch.zeros(64)]).repeat(1, 3)
    inputs, (numbers, _) = rounding.rotate(rotated), rounding.quantize(rotated)
    torch.testing.assert_close(
        linear(inputs, numbers, torch.ones(len(numbers)), torch.ones(inputs.shape[1])),
        by_twin(inputs, numbers),
        atol=0.1,
        rtol=1e-4,
    )


@pytest.mark.parametrize("seed", range(40))
def test_attention_equals_the_plain_one(seed):
    generator = seeded(seed)
    heads, group, size = generator.randrange(1, 4), generator.randrange(1, 6), generator.choice([2, 8, 20, 64, 100])
    cache = Cache([(heads, size)], 2000, torch.float32, CPU)
    cache.layers[0][1:] = torch.nan
    generator.shuffle(cache.free)

    def filled(count):
        slots = cache.take(count)
        cache.layers[0][slots] = torch.randn(count, 2 * heads, size)
        return slots

    root = Prefix(None, [0] * 50, 1, filled(50))
    feeds = []
    for prefix in generator.choices([None, root, Prefix(root, [0] * 47, 1, filled(47))], k=generator.randrange(1, 8)):
        width = generator.choice([1, 1, 2, 7, 100])
        feeds.append(Feed(prefix, [0] * width, filled(width + generator.randrange(100)), 1))
    step, window = Step(feeds, CPU), generator.choice([None, 1, 30, 120])
    queries = torch.randn(len(step.tokens), heads * group, size)
    starts = window and (step.positions - window + 1).clamp(min=0)
    arguments = (queries, cache.layers[0], starts, generator.choice([0.1, 5.0]), generator.choice([0.0, 2.0]))
    found, expected = KernelAttention(step, feeds)(*arguments), PlainAttention(step, feeds)(*arguments)
    torch.testing.assert_close(found, expected, atol=2e-4, rtol=1e-4)


def test_the_kernels_start_once_the_work_adds_up_unless_numba_is_switched_off(monkeypatch):
    monkeypatch.setattr(kernels, "_operations", 0.0)
    with kernels.decided():
        assert not kernels.repay(kernels.WORTHWHILE_OPERATIONS)
    assert [kernels.repay(0.4 * kernels.WORTHWHILE_OPERATIONS) for _ in range(3)] == [False, False, True]
    monkeypatch.setenv("NUMBA_DISABLE_JIT", "1")
    assert not kernels.repay(0)


@pytest.mark.parametrize("dtype", ["float32", "int8"])
def test_a_short_run_does_not_even_import_numba(dtype):
    program = f"""
import sys, slender_tasks
found = slender_tasks.extract(["Ama left."], model="{SMALL}", model_args="dtype={dtype}", constraint="grounded")
assert next(found)["well_formed"] and "numba" not in sys.modules
"""
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
