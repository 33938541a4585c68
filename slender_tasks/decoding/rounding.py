"""Rounding to 8 bits with no calibration data.

A few activations of a language model are huge, and would leave no precision for the rest. So weights and inputs are
first scaled against each other (Xiao and others, 2023, "SmoothQuant"), and then turned by one rotation, which spreads
each outlier over a block (Ashkboos and others, 2024, "QuaRot"). Neither changes their products.
"""

from functools import cache

import torch

BLOCK = 64
# AVX2 adds products in 16 bits. Two of them fit where no number passes the first bound, and a block's worth where
# neither half of a block is longer than the second, by Cauchy and Schwarz. Rounding can add 2.9 to a length.
LARGEST, LONGEST = 90, 178


def padded(matrix: torch.Tensor) -> torch.Tensor:
    """With zeros to fill the last block of each row."""
    missing = -matrix.shape[-1] % BLOCK
    return torch.nn.functional.pad(matrix, (0, missing)) if missing else matrix


def smoothing(weight: torch.Tensor, input_sizes: torch.Tensor) -> torch.Tensor:
    """Factors for the inputs, and divisors for the columns, that make both alike in size, which rounds best."""
    column_sizes = weight[:: len(weight) // 256 + 1].float().square().mean(0).sqrt().clamp(min=1e-12)
    # Sizes come from samples, so none is believed to be far under the mean.
    return ((column_sizes + 0.1 * column_sizes.mean()) / (input_sizes + 0.3 * input_sizes.mean())).sqrt()


def rotate(matrix: torch.Tensor) -> torch.Tensor:
    """Turn each block of each row. The rotation is its own inverse."""
    whole = padded(matrix)
    return (whole.reshape(-1, BLOCK) @ _hadamard()).view(whole.shape)


def quantize(rotated: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
    """Whole numbers, and a scale for each row. A block's halves are its alternate pairs, as the processor adds them."""
    squares = rotated.square()
    halves = (squares.view(-1, BLOCK) @ _halves()).view(len(rotated), 2 * rotated.shape[1] // BLOCK)
    scales = torch.maximum(squares.amax(1) / LARGEST**2, halves.amax(1) / LONGEST**2).sqrt_().clamp_(min=1e-15)
    return (rotated / scales[:, None]).round_().to(torch.int8), scales


def rounded_by_block(rotated: torch.Tensor) -> torch.Tensor:
    """The floats that remain of inputs after rounding, with a scale for each block."""
    numbers, scales = quantize(rotated.view(-1, BLOCK))
    return (numbers * scales[:, None]).view(rotated.shape)


@cache
def _hadamard() -> torch.Tensor:
    matrix = torch.ones(1, 1, dtype=torch.float32)
    while len(matrix) < BLOCK:
        matrix = torch.kron(torch.tensor([[1, 1], [1, -1]]), matrix)
    return matrix / BLOCK**0.5


@cache
def _halves() -> torch.Tensor:
    return torch.nn.functional.one_hot(torch.arange(BLOCK) // 2 % 2).float()
