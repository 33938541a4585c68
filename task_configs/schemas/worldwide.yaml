# The nine types of the Worldwide English newswire corpus, under the names of its refined test set.
types:
  PERSON_NAME:
    definition: A person's name, without title, kinship word or possessive. A deity is not a person.
    spellings: [PERSON, PER]
    spacy: [PERSON]
  ORGANIZATION_NAME:
    definition: A named company, agency, news outlet, party, team, school or other body.
    spellings: [ORGANIZATION, ORGANISATION, ORGANISATION_NAME, ORG]
    spacy: [ORG]
  LOCATION:
    definition: A named country, region, town, street, address or natural feature.
    spellings: [LOC]
    spacy: [GPE, LOC]
  FACILITY:
    definition: A named building or other structure.
    spellings: [FAC]
    spacy: [FAC]
  DATE:
    definition: A date, named day, holiday or period, absolute or relative.
    spacy: [DATE, TIME]
  NATIONALITY_RELIGION_POLITICAL:
    definition: A noun or adjective of nation, ethnicity, ancestry, religion or politics.
    spellings: [NORP]
    spacy: [NORP, LANGUAGE]
  MONEY_CURRENCY:
    definition: An amount of money with its currency, or a currency's name alone.
    spellings: [MONEY]
    spacy: [MONEY]
  BRAND:
    definition: A brand or product name without the generic product word.
    spellings: [PRODUCT]
    spacy: [PRODUCT]
  MISCELLANEOUS:
    definition: A named event, epidemic, award or work.
    spellings: [MISC]
    spacy: [EVENT, WORK_OF_ART, LAW]

residual_types:
  JOB_TITLE: A job, rank or role, such as minister or farmer.
  NUMBER: A count, measure or percentage that is neither money nor a date.
  FOOD: A dish, drink or crop.
