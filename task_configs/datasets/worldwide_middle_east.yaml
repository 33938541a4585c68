description: English news from the Middle East
schema: worldwide
reader: worldwide
files:
  test:
    repository: njacl2025/slender-worldwide-dataset
    commit: cdf8f2a902ad3f0804a0cd8d7fa6dd92c61ad601
    path: data/middle_east.csv
    sha256: 883d28029b9f20ce2604630ceb161278de597ff09eaf5fe3c6d667e60bf2bd1c
  dev: &articles
    repository: stanfordnlp/en-worldwide-newswire
    commit: e082527b86d9a68475166ab584b9c47f282177da
    path: processed_annotated/*.tsv
    sha256: 333ba58144e7e9659a07e7665907a9e6dc3c50c4dc5793a4bf97e038ac8b21ac
  train: *articles
