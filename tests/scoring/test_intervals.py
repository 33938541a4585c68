import numpy as np
import pytest

from slender_tasks.scoring.intervals import f1_standard_error, interval, number_documents, resample_f1


def coin_flips(size, seed=0):
    """One entity a row, found 70% of the time: F1 is then a binomial share."""
    return [(int(right), 1, 1) for right in np.random.default_rng(seed).random(size) < 0.7]


@pytest.mark.parametrize("size", [400, 40_000])
def test_the_standard_error_is_the_binomial_one(size):
    assert f1_standard_error(coin_flips(size), [None] * size) == pytest.approx((0.7 * 0.3 / size) ** 0.5, rel=0.08)


def test_copying_rows_within_their_documents_adds_no_certainty():
    counts, documents = coin_flips(100), list(range(100))
    once = f1_standard_error(counts, documents)
    assert f1_standard_error(counts * 9, documents * 9) == pytest.approx(once)
    assert f1_standard_error(counts * 9, [None] * 900) == pytest.approx(once / 3, rel=0.1)


@pytest.mark.parametrize("size", [60, 6000])
def test_the_order_of_rows_does_not_matter(size):
    counts, documents = coin_flips(size), [f"article {row // 3}" for row in range(size)]
    assert f1_standard_error(counts, documents) == f1_standard_error(counts[::-1], documents[::-1])


def test_intervals_cover_the_truth_95_times_in_100():
    documents = number_documents([None] * 200)
    intervals = [interval(resample_f1([coin_flips(200, seed)], documents)) for seed in range(300)]
    assert 0.91 < np.mean([low <= 0.7 <= high for low, high in intervals]) < 0.99


def test_runs_are_resampled_in_pairs():
    resampled = resample_f1([coin_flips(50), coin_flips(50)], number_documents([None] * 50))
    assert resampled.std() > 0
    assert (resampled[:, 0] == resampled[:, 1]).all()


@pytest.mark.parametrize(
    ("counts", "documents"), [([], []), ([(1, 1, 1), (0, 1, 1)], ["a", "a"]), ([(0, 0, 0)] * 3, [None] * 3)]
)
def test_no_standard_error_without_two_documents_and_an_entity(counts, documents):
    assert f1_standard_error(counts, documents) is None
