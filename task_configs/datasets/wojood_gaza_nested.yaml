description: wojood_gaza, with the entities that stand inside others
extends: wojood_gaza
nested: true
