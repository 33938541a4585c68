"""`--model slender` beside its peers and the hardware's limit: SmolLM2-360M, bfloat16, 3-shot, the same prompts.

Usage: python benchmarks/peers.py [LLAMA_SERVER MODEL.gguf]    (a server built for this processor, and bfloat16 weights)
"""

import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import requests as http
import torch
import transformers
from workload import MEDIUM, answer, load, plain_hf_rate, sampled_rows, shared_length

from slender_tasks.harness.backends.choice import backend_of

DATASET, ROWS, PORT = "worldwide_latam", 192, 8931


def limit_rate(lm, timed, prompts):
    """The weights' arithmetic for each needed token, at the best matrix rate that this machine shows."""
    weights = torch.ops.mkldnn._reorder_linear_weight(torch.randn(2560, 960, dtype=torch.bfloat16), 256)
    inputs, times = torch.randn(512, 960, dtype=torch.bfloat16), []
    for _ in range(200):
        start = time.perf_counter()
        torch.ops.mkldnn._linear_pointwise(inputs, weights, None, "none", [], "")
        times.append(time.perf_counter() - start)
    best = 2 * 512 * 960 * 2560 / min(times)
    head, body = lm.model.lm_head.weight.numel(), sum(weight.numel() for weight in lm.model.model.layers.parameters())
    needed = sum(map(len, prompts)) - (len(prompts) - 1) * shared_length(prompts) + timed.tokens
    print(f"best matrix rate {best / 1e9:.0f} GFLOP/s; {needed:,} needed tokens; prefix {shared_length(prompts)}")
    return len(prompts) * best / (2 * (body * needed + head * timed.tokens))


def generate_batch_rate(prompts, caps):
    """It takes one cap for a call, so it is given each row's own through its manager."""
    model = transformers.AutoModelForCausalLM.from_pretrained(MEDIUM, dtype="bfloat16", attn_implementation="sdpa")
    config = transformers.GenerationConfig(
        do_sample=False, eos_token_id=model.config.eos_token_id, max_new_tokens=max(caps)
    )
    paging = transformers.ContinuousBatchingConfig(block_size=32, num_blocks=1024, max_batch_tokens=1024)
    start = time.perf_counter()
    with model.continuous_batching_context_manager(
        generation_config=config, continuous_batching_config=paging
    ) as manager:
        for prompt, cap in zip(prompts, caps, strict=True):
            manager.add_request(prompt, max_new_tokens=cap)
        for _ in prompts:
            assert manager.get_result(timeout=3600).error is None
        return len(prompts) / (time.perf_counter() - start)


def server_rate(server, gguf, slots, prompts, caps):
    def ask(prompt, cap):
        body = {"prompt": prompt, "n_predict": cap, "temperature": 0, "top_k": 1, "cache_prompt": True}
        http.post(f"http://127.0.0.1:{PORT}/completion", json=body).raise_for_status()

    context = slots * max(len(prompt) + cap for prompt, cap in zip(prompts, caps, strict=True))
    options = f"--port {PORT} --parallel {slots} --ctx-size {context} --threads {torch.get_num_threads()}"
    command = [server, "--model", gguf, *options.split()]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process, ThreadPoolExecutor(slots) as pool:
        try:
            for _ in range(600):
                with suppress(http.RequestException):
                    ask([1], 1)
                    break
                time.sleep(0.1)
            # Every slot holds the prefix before the clock starts.
            list(pool.map(ask, [prompts[0][: shared_length(prompts)]] * slots, [1] * slots))
            start = time.perf_counter()
            list(pool.map(ask, prompts, caps))
            return len(prompts) / (time.perf_counter() - start)
        finally:
            process.terminate()


def main():
    lm = load(MEDIUM, "slender")
    ours = answer(lm, DATASET, sampled_rows(DATASET, ROWS))
    prompts = backend_of(lm).encode([request.prompt for request in ours.requests])
    print(f"slender: {ours.rate:.2f} rows/s on {ROWS} rows, {ours.tokens / ROWS:.0f} tokens an answer")
    print(f"share of the limit: {ours.rate / limit_rate(lm, ours, prompts):.0%}", flush=True)

    def beside(name, count, measure):
        chosen = sorted(ours.typical(count), key=lambda index: -len(prompts[index]))
        rate = measure(chosen)
        print(f"{name}: {rate:.3f} rows/s on {count} rows; slender is {ours.rate / rate:.1f} times that", flush=True)

    def given(chosen):
        return [prompts[index] for index in chosen], [ours.requests[index].cap for index in chosen]

    for size, count in [(1, 6), (4, 16), (16, 16)]:
        hf = load(MEDIUM, "hf", batch_size=size)
        beside(f"hf, batch {size}", count, lambda chosen, hf=hf: plain_hf_rate(hf, [ours.requests[i] for i in chosen]))
    for slots in (8, 16) if sys.argv[1:] else ():
        beside(
            f"llama-server, {slots} slots", 48, lambda chosen, n=slots: server_rate(*sys.argv[1:], n, *given(chosen))
        )
    beside("generate_batch", 16, lambda chosen: generate_batch_rate(*given(chosen)))


main()
