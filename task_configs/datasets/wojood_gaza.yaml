description: WojoodGaza, Arabic news with the tags of Wojood-Fine; given out on request
schema: wojood_fine
format: csv
shots: 27
examples: dense
files:
  # The dev split is the one scored, as in the paper.
  test: &dev
    request: https://sina.birzeit.edu/wojood/
    folder: WojoodGaza
    names: [split10, val, dev]
  dev: *dev
  train:
    request: https://sina.birzeit.edu/wojood/
    folder: WojoodGaza
    names: [split70, train]
