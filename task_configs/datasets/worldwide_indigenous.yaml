description: English news from Indigenous communities of Oceania and Canada
schema: worldwide
reader: worldwide
files:
  test:
    repository: njacl2025/slender-worldwide-dataset
    commit: cdf8f2a902ad3f0804a0cd8d7fa6dd92c61ad601
    path: data/indigenous.csv
    sha256: 89a1d94dac4caf82e22cedb3d2cab6d8c66857bebd2b4ffabef3a568c3d5f0da
  dev: &articles
    repository: stanfordnlp/en-worldwide-newswire
    commit: e082527b86d9a68475166ab584b9c47f282177da
    path: processed_annotated/*.tsv
    sha256: 333ba58144e7e9659a07e7665907a9e6dc3c50c4dc5793a4bf97e038ac8b21ac
  train: *articles
