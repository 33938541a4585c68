description: The public sample of Wojood, Arabic, with 21 types and no subtypes
schema: wojood_fine
subtypes: false
format: csv
shots: 27
examples: dense
files:
  test:
    repository: SinaLab/ArabicNER
    commit: ef3a7f4e806a2d909b9107d757c5f65545ae83dc
    path: data/test.txt
    sha256: 28b02687c1619df1edacbbd4f9fdc43dddfa01f4221b633300fe47459f900a42
  dev:
    repository: SinaLab/ArabicNER
    commit: ef3a7f4e806a2d909b9107d757c5f65545ae83dc
    path: data/val.txt
    sha256: 714973e99d6ab5855b583387e8b3974d89b35038990192231610e625582a39fa
  train:
    repository: SinaLab/ArabicNER
    commit: ef3a7f4e806a2d909b9107d757c5f65545ae83dc
    path: data/train.txt
    sha256: 807128c8387d82175e916262a1258801ff78b7439e37defc5bbbb62144a864de
