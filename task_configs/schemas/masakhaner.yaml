# The four types of MasakhaNER.
types:
  PER:
    definition: A person's name, without title.
    spellings: [PERSON, PERS]
  ORG:
    definition: A named company, agency, news outlet, party, team, school or other body.
    spellings: [ORGANIZATION, ORGANISATION]
  LOC:
    definition: A named country, region, town, street or other place.
    spellings: [LOCATION]
    spacy: [GPE, FAC]
  DATE:
    definition: A date, time or period, absolute or relative.
    spacy: [TIME]
