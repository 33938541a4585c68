description: demo_arabic, with the entities that stand inside others
extends: demo_arabic
nested: true
