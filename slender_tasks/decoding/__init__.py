"""Grammar engines and the packed decode loop. Knows tokens, not entities."""
