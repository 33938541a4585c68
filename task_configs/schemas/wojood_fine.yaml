# The tag set of Wojood-Fine and WojoodGaza: 21 types and 31 subtypes. `subtypes: false` in a dataset leaves the 21.
types:
  PERS:
    definition: A person's name or nickname, with no title unless a prophet's or a monarch's.
    spellings: [PERSON, PER]
  NORP: A group of people, whether national, religious, political or social, such as refugees.
  OCC:
    definition: A job title, together with what it is the title of.
    spellings: [OCCUPATION]
  ORG:
    definition: An organisation.
    spellings: [ORGANIZATION, ORGANISATION]
    subtypes:
      GOV: A government body.
      COM: A business.
      EDU: A school or university.
      ENT: An entertainment body, such as a band or theatre company.
      NONGOV: A non-governmental body, such as a charity, union or party.
      MED: A media outlet.
      REL: A religious body.
      SCI: A medical or research body.
      SPO: A sports body.
      ORG_FAC:
        definition: An organisation that is also its premises.
        joint_with: FAC
  GPE:
    definition: A place that is a political unit.
    subtypes:
      COUNTRY: A country.
      STATE-OR-PROVINCE: A state, province or governorate.
      TOWN: A city, town or village.
      NEIGHBORHOOD:
        definition: A quarter of a town.
        spellings: [NEIGHBOURHOOD]
      CAMP: A refugee camp.
      GPE_ORG:
        definition: A place that stands for its government.
        joint_with: ORG
      SPORT: A place that stands for its team.
  LOC:
    definition: A place that is not a political unit.
    spellings: [LOCATION]
    subtypes:
      CONTINENT: A continent.
      CLUSTER: A named group of countries.
      ADDRESS: A postal address.
      BOUNDARY: A border.
      CELESTIAL: A planet, star or other body in space.
      WATER-BODY: A sea, lake or river.
      LAND-REGION-NATURAL:
        definition: A natural land feature, such as a mountain or desert.
        spellings: [LAND]
      REGION-GENERAL: A region within one country.
      REGION-INTERNATIONAL: A region that crosses borders.
  FAC:
    definition: A built structure.
    spellings: [FACILITY]
    subtypes:
      PLANT: A factory or power station.
      AIRPORT: An airport.
      BUILDING-OR-GROUNDS:
        definition: A building or its grounds.
        spellings: [BUILDINGS-OR-GROUNDS]
      SUBAREA-FACILITY: A part of a structure, such as a hall.
      PATH: A street, canal or bridge.
  EVENT: A named happening.
  DATE: A date or period.
  TIME: A time of day, or a period under a day.
  LANGUAGE: A language or dialect.
  WEBSITE: A website or URL.
  LAW: A legal text or one of its articles.
  PRODUCT: A named made thing.
  CARDINAL: A count.
  ORDINAL: A rank in an order.
  PERCENT: A percentage, with its sign or word.
  QUANTITY: A measure, with its unit.
  UNIT: A unit of measure.
  MONEY: An amount of money, with its currency.
  CURR:
    definition: A currency.
    spellings: [CURRENCY]

guidance:
  - Keep a name's attached clitics, such as و, ب and ل, exactly as they are written in the text.

# CSV answers keep the third column of the Wojood paper even where the subtypes are left out.
subtype_column: true
