description: Invented news in five regional Englishes; model-labelled, and no benchmark
schema: worldwide
files:
  test: ../demo/english_test.jsonl
  train: ../demo/english_train.jsonl
