"""How each kind of lm-eval model is asked: its prompts, its constraints, and what it tells of an answer."""
