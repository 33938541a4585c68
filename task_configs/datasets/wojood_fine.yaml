description: Wojood-Fine, Arabic, with 21 types and 31 subtypes; given out on request
schema: wojood_fine
format: csv
shots: 27
examples: dense
files:
  test:
    request: https://sina.birzeit.edu/wojood/
    folder: Wojood-Fine
    names: [split20, test]
  dev:
    request: https://sina.birzeit.edu/wojood/
    folder: Wojood-Fine
    names: [split10, val, dev]
  train:
    request: https://sina.birzeit.edu/wojood/
    folder: Wojood-Fine
    names: [split70, train]
