description: English news from Latin America
schema: worldwide
reader: worldwide
files:
  test:
    repository: njacl2025/slender-worldwide-dataset
    commit: cdf8f2a902ad3f0804a0cd8d7fa6dd92c61ad601
    path: data/latam.csv
    sha256: 47eb4b0125f4905e9c95fb8732fad8803d2be34e18a569adc40e0fbe38d11984
  dev: &articles
    repository: stanfordnlp/en-worldwide-newswire
    commit: e082527b86d9a68475166ab584b9c47f282177da
    path: processed_annotated/*.tsv
    sha256: 333ba58144e7e9659a07e7665907a9e6dc3c50c4dc5793a4bf97e038ac8b21ac
  train: *articles
