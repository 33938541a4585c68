"""`--model slender` beside llama.cpp's server, vLLM and the hardware's limit: SLENDER, free, 3-shot, the same prompts.

Each peer has the setting that was fastest on dev rows. docs/speed.md says how to build them.
Usage: python benchmarks/peers.py MODEL [--rows N] [--llama SERVER --gguf FILE ...] [--vllm PYTHON] [--hf-rows N]
"""

import argparse
import multiprocessing
import time
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import servers
import torch
from workload import answer, load, plain_hf_rate, requests_for, sampled_rows

from slender_tasks.decoding import matrices
from slender_tasks.decoding.precision import dtype_name, fastest_dtype

DATASET = "worldwide_latam"
LLAMA_SLOTS = 16
LLAMA_OPTIONS = "-fa off --spec-type ngram-simple --spec-ngram-simple-size-n 4 --spec-ngram-simple-size-m 8"
VLLM_OPTIONS = "--enforce-eager"


def prompts_and_caps(model, rows):
    backend = load(model, "slender")
    requests = requests_for(backend, DATASET, sampled_rows(DATASET, rows))
    return backend.encode([request.prompt for request in requests]), [request.cap for request in requests]


def slender(model, rows, dtype):
    """Seconds, tokens generated, and the weights in the layers and in the output."""
    backend = load(model, "slender", dtype=dtype)
    timed = answer(backend, DATASET, sampled_rows(DATASET, rows))
    assert backend.packed_replies > rows
    head = backend.lm.model.get_output_embeddings()
    linears = (
        layer for layer in backend.lm.model.modules() if isinstance(layer, torch.nn.Linear) and layer is not head
    )
    return timed.seconds, timed.tokens, sum(layer.weight.shape.numel() for layer in linears), head.weight.shape.numel()


def hf(model, rows):
    backend = load(model, "hf")
    return plain_hf_rate(backend, requests_for(backend, DATASET, sampled_rows(DATASET, rows)))


def best_matrix_rate(dtype):
    """Operations a second, of PyTorch or of this package, whichever is faster."""
    weight, inputs, times = torch.randn(8192, 2048), torch.randn(512, 2048), []
    if dtype == "bfloat16":
        packed = torch.ops.mkldnn._reorder_linear_weight(weight.bfloat16(), 256)
        ways = [lambda x: torch.ops.mkldnn._linear_pointwise(x.bfloat16(), packed, None, "none", [], "")]
    elif dtype == "int8":
        ways = [matrices.Int8(weight, torch.ones(2048)).times]
    else:
        ways = [matrices.Narrow(weight.bfloat16()).times, lambda x: x @ weight.T]
    for way in ways:
        for _ in range(100):
            start = time.perf_counter()
            way(inputs)
            times.append(time.perf_counter() - start)
    return 2 * len(inputs) * weight.numel() / min(times)


def apart(function, *arguments):
    """In a process of its own, so that no system holds memory or threads while another is timed."""
    with ProcessPoolExecutor(1, mp_context=multiprocessing.get_context("spawn")) as pool:
        return pool.submit(function, *arguments).result()


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("model")
    parser.add_argument("--rows", type=int, default=192)
    parser.add_argument("--llama", help="llama-server, built for this processor")
    parser.add_argument("--gguf", action="append", default=[])
    parser.add_argument("--vllm", help="the Python of an environment with a CPU build of vLLM")
    parser.add_argument("--hf-rows", type=int, default=0)
    given = parser.parse_args()
    prompts, caps = apart(prompts_and_caps, given.model, given.rows)
    prefix, default, rates = servers.shared_length(prompts), dtype_name(fastest_dtype()), []
    read = sum(map(len, prompts)) - (given.rows - 1) * prefix
    print(f"{given.model}, {given.rows} rows: a prefix of {prefix} tokens, and {read:,} to read in all", flush=True)

    def show(name, seconds, tokens, more=""):
        rate = given.rows / seconds
        print(f"{name}: {rate:.3f} rows/s, {tokens / given.rows:.1f} tokens an answer{more}", flush=True)
        return rate

    for gguf in given.gguf:
        timing = servers.llama_cpp(given.llama, gguf, LLAMA_SLOTS, LLAMA_OPTIONS, prompts, caps)
        rates.append(show(f"llama.cpp, {Path(gguf).name}", *timing))
    if given.vllm:
        rates.append(
            show(f"vLLM, {default}", *servers.vllm(given.vllm, given.model, default, VLLM_OPTIONS, prompts, caps))
        )
    if given.hf_rows:
        print(f"hf, {default}, {given.hf_rows} rows: {apart(hf, given.model, given.hf_rows):.3f} rows/s", flush=True)
    for dtype in (default, "int8"):
        seconds, tokens, body, head = apart(slender, given.model, given.rows, dtype)
        best = apart(best_matrix_rate, dtype)
        limit = 2 * (body * (read + tokens) + head * tokens) / best
        lead = f"; {given.rows / seconds / max(rates):.2f} times the fastest peer" if rates else ""
        show(
            f"slender, {dtype}",
            seconds,
            tokens,
            f"{lead}; {limit / seconds:.0%} of the limit at {best / 1e9:.0f} GOP/s",
        )


if __name__ == "__main__":
    main()
