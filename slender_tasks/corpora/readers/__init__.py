"""Users' files to rows. A file's form is told from its content, so its name may end in anything."""

from slender_tasks.corpora.readers.forms import read_rows, split_sources
from slender_tasks.corpora.readers.predictions import Predictions, read_gold_and_predictions, read_predictions
from slender_tasks.corpora.readers.source import Corpus

__all__ = ["Corpus", "Predictions", "read_gold_and_predictions", "read_predictions", "read_rows", "split_sources"]
