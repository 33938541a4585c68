# Edits take effect at the next run. The model reads each `definition`; `spellings` are other names for a type.
# Types listed under `residual_types`, beside `types`, are offered to the model and never scored.
description: Added from test.jsonl
nested: false
schema:
  types:
    LOC:
      definition: ''
      spellings: []
    PER:
      definition: ''
      spellings: []
files:
  train: train.jsonl
  test: test.jsonl
