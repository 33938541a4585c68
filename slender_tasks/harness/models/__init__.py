"""The models that this package adds to lm-eval: `--model slender` and `--model spacy`."""
