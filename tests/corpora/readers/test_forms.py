import gzip
from contextlib import suppress

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from slender_tasks import Row, SlenderError
from slender_tasks.corpora.readers import limits, read_predictions, read_rows

SAMPLES = [
    "São\tB-LOC\nPaulo\tI-LOC\n",
    "text,entities\nSão Paulo,São Paulo | LOC\n",
    '{"text": "São Paulo", "entities": [{"type": "LOC", "start": 0, "end": 9}]}\n',
]
ROWS = [("São Paulo", ["São Paulo/LOC"])]
reusing_files = settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=200)


@pytest.mark.parametrize("sample", SAMPLES)
def test_unicode_encodings_line_ends_and_fences_change_nothing(named, sample):
    for encoding in ("utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"):
        for end in ("\n", "\r\n", "\r"):
            assert named(sample.replace("\n", end).encode(encoding)) == ROWS
    assert named(f"```text\n{sample}```\n") == ROWS


@pytest.mark.parametrize("sample", SAMPLES)
def test_a_code_page_must_be_named(named, sample):
    with pytest.raises(SlenderError, match=r"line \d.*--encoding"):
        named(sample.encode("cp1252"))
    assert named(sample.encode("cp1252"), encoding="cp1252") == ROWS


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (b"", {}, "no rows"),
        (b"a O\n" * 4 + b"\0", {}, "NUL"),
        (gzip.compress(b"a O\n"), {}, "compressed"),
        (b"\xd0\xcf\x11\xe0", {}, r"\.xls"),
        (b"PK\x03\x04 cut short", {}, "not an xlsx workbook"),
        (b"a O\n", {"encoding": "klingon"}, "Unknown encoding"),
        (b"a O\n", {"columns": "2"}, "--columns takes"),
        (b"a O\n", {"document": "article"}, "--document article"),
    ],
)
def test_mistakes(read, content, options, message):
    with pytest.raises(SlenderError, match=message):
        read(content, **options)


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(SlenderError, match=r"Cannot read .*gold"):
        read_rows(tmp_path / "gold")


def test_a_file_past_the_limit_is_refused(read, monkeypatch):
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 10)
    with pytest.raises(SlenderError, match="limit of 10 bytes"):
        read("a O\n" * 3)


PIECES = ["a", "1", "O", "B-X", "#", " ", "\t", "\n", "\n", ",", '"', "|", ";", "text", "entities", "token", "[", "{"]
KEYS = st.sampled_from(["text", "entities", "tokens", "tags", "type", "start", "end", "answer", "value", "document"])
VALUES = st.recursive(
    st.sampled_from([None, True, 0, 1, -1, 0.5, "", "a", "O", "B-X", "accept"]),
    lambda values: st.lists(values, max_size=3) | st.dictionaries(KEYS, values, max_size=3),
    max_leaves=8,
)
CONTENTS = st.lists(st.sampled_from(PIECES)).map("".join) | st.lists(st.dictionaries(KEYS, VALUES), max_size=2)


@reusing_files
@given(CONTENTS, st.sampled_from([None, "1,2", "text,tags"]), st.sampled_from([None, True, False]))
def test_any_file_gives_sound_rows_or_a_message(write, content, columns, nested):
    path = write(content)
    with suppress(SlenderError):
        for row in read_rows(path, columns=columns, nested=nested).rows:
            assert all(e.start is None or e.text == row.text[e.start : e.end] for e in row.entities)
    with suppress(SlenderError):
        assert len(read_predictions(path, [Row("a", tokens=("a",))], columns=columns, nested=nested).answers) == 1
