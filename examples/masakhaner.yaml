# Two prompts, two formats and an encoder on Swahili. The boards are in docs/results.md.
models:
  - model: HuggingFaceTB/SmolLM2-360M-Instruct
    args: {dtype: int8}
  - model: dslim/bert-base-NER
    backend: token-classification
datasets: [masakhaner_swa]
formats: [slender, inline]
constraints: [grounded]
prompts: [default, swahili.jinja]
shots: [10]
limit: 40
