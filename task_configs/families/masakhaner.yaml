description: MasakhaNER 2.0, news in 20 African languages, pooled
schema: masakhaner
repository: masakhane-io/masakhane-ner
commit: ba5843cd08aa491d5f96a5e809e71eb9ec461391
path: MasakhaNER2.0/data/{member}/{split}.txt
# A description, and the first half of the SHA-256 of test, dev and train.
members:
  bam: [News in Bambara, b9eab9168a5042d80bb40f4fa3bcceb1, 55df0c8a8cedc5a03f28b4e91ed055e3, d8c622197cb1101a374d376f6749a529]
  bbj: [News in Ghomala, e6ad57c4255c3f6e37d5dcef6dae9309, 689aed20d04d0471a23d96f89300aac0, 9f7154bcd94743ed1caf7cd2409c849d]
  ewe: [News in Ewe, 7030547411e1883d25dc163112e9687a, 0a1a650e438e33bdac2f7d14ca54c37b, 46afa4361f54718c79c6e33f62fa2685]
  fon: [News in Fon, a30b8fba1e8ec7c3e49708b9d97441d3, d044bff9935e32be9ce03fcc830149c9, 85c99af3da2cddf7e6daa426af3b981d]
  hau: [News in Hausa, 64c27e3e9ce2d47ee12e6e21ae2047cd, 1eee64451c25a3c96ae7fd780446ba5b, 54c537b644f246b1d1fca61318151f1e]
  ibo: [News in Igbo, 149eb6edd255b35e204764c868949ac2, 75cdebb3d04f4300ac1368e4f72a4e20, 1bc7d541bb8c66e86c00f48c15f9edf4]
  kin: [News in Kinyarwanda, 07a1a34ec9914b13e36391c90fa0c7db, f7be4442fd522b4d4b112f660d90b9d4, 46ea60481db59e281b6df813043643fe]
  lug: [News in Luganda, 025dd4b7036b21f30dca949fd35550b9, cd9bd5126b9596965748a82082cced9c, 99cb8c486293b3582676d2f3f5cf1cb9]
  luo: [News in Dholuo, 0630b7e8867dcd3482a5cd0971cfa27d, d7b0db8cf9d080ff12045bb0a57e9d34, 2f47f9ccf39bc819d1b44c024fc39a3b]
  mos: [News in Mossi, 45d6354600b4f082237fc434b9174b9d, ffff7e0e5dced9dadcf05e96a585a181, 00dd6ff8fc4b0d0c2ab40ed3709e2008]
  nya: [News in Chichewa, f6b0a9e0a3ab1e806090e1200b2e5705, d689023abfe1008453ba2b940f7ff9f3, 8b4547976a24e14d9f82054d424a6df9]
  pcm: [News in Nigerian Pidgin, 9372969a757e73d2cb1eda46c8aa08f4, 78b78e2ebe7a66e687216aaa205b792f, cfeb244f42664d88d703308ae78b30ef]
  sna: [News in Shona, 11e5d87026a333ff8744ae25bac09ea4, 8d2fbd73c8821eb26b5704d6db0ef3e3, 4f420d98e3ade1144bf977f3ea73ed85]
  swa: [News in Swahili, 8a165881018514d8e24333e6e785f7e1, 9fb0d2c4e5b98e8b45bcc275bd63c08a, bdc27d69d5fb4555e988490cc8bcdd4d]
  tsn: [News in Setswana, 495aa5fcef618b25f75a7b652e3da66c, 237ec6ae77d97c1c6d6747ae84efddf0, 67681289bce4183df1d6ea6cd1c13a53]
  twi: [News in Twi, fd47aa9e7f6ac36b3210d3482fe34840, 21ba2b19cbb15835be77facaa7278c63, 486242d83412106ef4511629e99950fb]
  wol: [News in Wolof, efb2fef612e86ceff6f8340f6dc9f8c4, c7873a6fc7007fede9b2b4ec93313696, e5a29d65e67a444d26fec4ab1b9806d9]
  xho: [News in Xhosa, b260ab77df44f95c6cba622c6d553feb, a24a97ef218c724330ea902fb14f7642, 700e5abdbe655967098887d2d7d798de]
  yor: [News in Yoruba, 08a4b4cffa1ac1d80217cb371f6bacd1, 7b14a2a6abede574ab0abcbb59f06ba6, 0be68a94d2433677d08c9895f29cd246]
  zul: [News in Zulu, 06e982fa6feb51c799a2fae33fd9fa5f, 8bb6b06e6c4a347e458ce76df17e3ca6, 88ffbf188731aa9001a328b1c111da67]
