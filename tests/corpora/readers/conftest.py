import json

import pytest

from slender_tasks.corpora.readers import read_rows


@pytest.fixture
def write(tmp_path):
    """Save bytes or text as they are, and a list as JSON Lines."""

    def write(content, name="corpus"):
        if isinstance(content, list):
            content = "".join(json.dumps(record) + "\n" for record in content)
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / name

    return write


@pytest.fixture
def read(write):
    return lambda content, name="corpus", **options: read_rows(write(content, name), **options)


@pytest.fixture
def named(read):
    """Each row's text, with its entities as `name/TYPE`."""

    def named(*args, **options):
        rows = read(*args, **options).rows
        return [(row.text, [f"{entity.text}/{entity.type}" for entity in row.entities]) for row in rows]

    return named
