import os
from pathlib import Path

import hypothesis
import pytest
from click.testing import CliRunner

from slender_tasks.cli.main import main

hypothesis.settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
hypothesis.settings.load_profile("seeded")


def _folder_named_by(variable):
    if not os.environ.get(variable):
        pytest.skip(f"{variable} is not set")
    return Path(os.environ[variable]).resolve()


@pytest.fixture(scope="session")
def data_dir():
    return _folder_named_by("SLENDER_DATA_DIR")


@pytest.fixture(scope="session")
def reference_dir():
    return _folder_named_by("SLENDER_REFERENCE_DIR")


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("SLENDER_HOME", str(folder))
    return folder


@pytest.fixture
def slender():
    return lambda *args: CliRunner().invoke(main, [str(arg) for arg in args], catch_exceptions=False)
