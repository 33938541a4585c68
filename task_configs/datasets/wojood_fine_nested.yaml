description: wojood_fine, with the entities that stand inside others
extends: wojood_fine
nested: true
