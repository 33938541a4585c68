"""The packed loop on a GPU, with a model of Gemma-2-9B's shape and random weights. The target is 30 s on an H100.

It needs PyTorch, transformers and this folder's parent, and downloads nothing. The rows have the count and the mean
lengths of Worldwide's test set with three examples. Each answer follows a random script, so no draft comes true.
Usage: python benchmarks/gpu.py [--tiny]    (--tiny: a small model and 64 rows, to try the script on any device)
"""

import random
import sys
import time
from dataclasses import dataclass, field
from pathlib import Path

import torch
import transformers

sys.path.insert(0, str(Path(__file__).parents[1]))

from slender_tasks.decoding import packed, support
from slender_tasks.decoding.replies import Reply, Vocabulary

ROWS, PREFIX, MEAN_PROMPT, MEAN_ANSWER = 3219, 703, 60, 30
SHAPE = {"hidden_size": 3584, "intermediate_size": 14336, "num_hidden_layers": 42, "num_attention_heads": 16}
HEADS = {"num_key_value_heads": 8, "head_dim": 256, "query_pre_attn_scalar": 256}
TINY = {"hidden_size": 64, "intermediate_size": 64, "num_hidden_layers": 2, "head_dim": 16, "vocab_size": 40_000}
END = 1


@dataclass(eq=False)
class Scripted(Reply):
    script: list[int] = field(default_factory=list)

    def append(self, token):
        """The model's token gives way to the script's, and so does any draft after it."""
        super().append(self.script[len(self.tokens)])


def replies(count):
    generator = random.Random(0)

    def tokens(length):
        return [generator.randrange(5, 40_000) for _ in range(round(length))]

    prefix = tokens(PREFIX)
    for _ in range(count):
        size = generator.gammavariate(4, 1 / 4)
        prompt, script = (
            tokens(1 + size * (MEAN_PROMPT - 1)),
            tokens(size * generator.expovariate(1 / (MEAN_ANSWER - 1))),
        )
        yield Scripted(Vocabulary(None, [END]), prefix + prompt, max(192, len(script) + 2), script=[*script, END])


def main(tiny):
    device = torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
    with device:
        config = transformers.Gemma2Config(**SHAPE | HEADS | (TINY if tiny else {}))
        model = transformers.AutoModelForCausalLM.from_config(config, dtype=torch.bfloat16).eval()
    rows = list(replies(64 if tiny else ROWS))
    with support.checked(model, range(5, 21), max(len(row.prompt) + row.cap for row in rows)) as packed_model:
        list(packed.generate(packed_model, list(replies(16))))
        start = time.perf_counter()
        list(packed.generate(packed_model, rows))
        seconds = time.perf_counter() - start
    needed = PREFIX + sum(len(row.prompt) - PREFIX + len(row.tokens) for row in rows)
    name = torch.cuda.get_device_name() if device.type == "cuda" else device.type
    print(f"{name}: {seconds:.1f} s for {len(rows):,} rows and {needed:,} needed tokens")


main("--tiny" in sys.argv)
