description: Invented Arabic news with the tags of Wojood-Fine; model-labelled, and no benchmark
schema: wojood_fine
format: csv
shots: 27
examples: dense
files:
  test: ../demo/arabic_test.conll
  train: ../demo/arabic_train.conll
