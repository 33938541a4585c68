"""Where the package's own files, downloaded corpora and added datasets are kept."""

import os
from pathlib import Path

import platformdirs

PACKAGE = Path(__file__).parent
# A wheel holds these folders inside the package; a checkout holds them beside it.
_ROOT = PACKAGE if (PACKAGE / "task_configs").is_dir() else PACKAGE.parent
TASK_CONFIGS = _ROOT / "task_configs"
DATA_CARDS = _ROOT / "data_cards"


def data_folder() -> Path:
    """Corpora, one folder for each upstream repository. It may be read-only."""
    return Path(os.environ.get("SLENDER_DATA_DIR") or platformdirs.user_cache_path("slender-tasks")).expanduser()


def home_folder() -> Path:
    """Added datasets, one folder each."""
    return Path(os.environ.get("SLENDER_HOME") or platformdirs.user_data_path("slender-tasks")).expanduser()


def metric_path() -> str:
    """What to pass to `evaluate.load` for the entity F1."""
    return str(PACKAGE / "scoring" / "entity_f1")
