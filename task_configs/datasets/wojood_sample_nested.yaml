description: wojood_sample, with the entities that stand inside others
extends: wojood_sample
nested: true
