import csv
import datetime
import io

import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from slender_tasks import SlenderError
from slender_tasks.corpora.items import escape
from slender_tasks.corpora.readers import read_rows

ROWS = [("Ama, in Lima", ["Ama/PER", "Lima/LOC"]), ("None", []), ("NA", []), ("007", [])]
CELLS = [["Ama, in Lima", "Ama | PER; Lima | LOC"], ["None", "None"], ["NA", ""], ["007", ""]]


def delimited(rows, separator=","):
    file = io.StringIO()
    csv.writer(file, delimiter=separator).writerows(rows)
    return file.getvalue()


def workbook(formats=(), **sheets):
    book = openpyxl.Workbook()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        for cell, number_format in formats:
            sheet[cell].number_format = number_format
    file = io.BytesIO()
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize("separator", [",", ";", "\t", "|", "xlsx"])
@pytest.mark.parametrize(
    "table",
    [
        [["text", "entities"], *CELLS],
        [["Our corpus", ""], [], [" TEXT", "Entities "], ["", ""], *CELLS, []],
        [["entities", "id", "text"], *([entities, "1", text] for text, entities in CELLS)],
        [["text", "entities"], *CELLS[:2], ["text", "entities"], *CELLS[2:]],
    ],
)
def test_tables_as_spreadsheets_save_them(named, table, separator):
    assert named(workbook(rows=table) if separator == "xlsx" else delimited(table, separator)) == ROWS


@pytest.mark.parametrize(
    ("header", "columns"), [([["body", "gold"]], "Body,gold"), ([["body", "gold"]], "1,2"), ([], "1,2")]
)
def test_columns_can_be_chosen(named, header, columns):
    assert named(delimited([*header, *CELLS], "\t"), columns=columns) == ROWS


def test_quotes_in_tsv_from_a_script_are_text(named):
    assert named('text\tentities\n"Go, he said\tNone\nto Lima"\tLima | LOC\n') == [
        ('"Go, he said', []),
        ('to Lima"', ["Lima/LOC"]),
    ]


def test_documents_come_from_a_column(read):
    table = "text,entities,document,url\na,,1,x\nb,,2,x\n"
    assert [row.document for row in read(table).rows] == ["1", "2"]
    assert [row.document for row in read(table, document="URL").rows] == ["x", "x"]


def test_slips_are_reported(read):
    corpus = read("text,entities\na,a | X | X\nb,c | X\nd\n")
    assert [len(row.entities) for row in corpus.rows] == [1, 1, 0]
    assert [note[-7:] for note in corpus.notes] == ["line 2.", "line 3.", "line 4."]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("text,old,new\na,,\n", "'text', 'old', 'new'.*forms that are read"),
        ("text,text,entities\na,b,\n", "line 1: two columns"),
        ('text,entities\n"a\nb",\nc,Lima\n', "line 4: 'Lima' is not of the form"),
        ("text,entities\na,Ama | PER Lima | LOC\n", "line 2: .* is not of the form"),
        ("text,entities\nAma, in Lima,Ama | PER\n", "line 2: this row has 3 cells"),
        ('text,entities\na,\n"b,\nc,\n', "line 3: a quoted cell never ends"),
        ("text,entities\n,Ama | PER\n", "line 2: this row has no text"),
        pytest.param("text,entities\n" + "a" * 1_000_001 + ",\n", "line 2: .*limit of 1,000,000", id="long row"),
    ],
)
def test_mistakes(read, text, message):
    with pytest.raises(SlenderError, match=message):
        read(text, "corpus.csv")


def test_a_workbooks_numbers_are_read_as_they_are_shown(named):
    book = workbook([("A3", "000")], rows=[["text", "entities"], [1948], [7]])
    assert named(book) == [("1948", []), ("007", [])]


@pytest.mark.parametrize("cell", [datetime.date(2020, 3, 1), "=B1", "#N/A"])
def test_a_cell_that_is_no_longer_text_is_refused(read, cell):
    with pytest.raises(SlenderError, match=r"row 2: column 1 holds .*not text"):
        read(workbook(rows=[["text", "entities"], [cell, "None"]]))


def test_one_of_several_sheets_must_be_picked(write):
    path = write(workbook(train=[["text", "entities"], ["a"]], test=[["text", "entities"], ["b"]]), "book.xlsx")
    with pytest.raises(SlenderError, match=r"book\.xlsx#train"):
        read_rows(path)
    assert [row.text for row in read_rows(f"{path}#test").rows] == ["b"]


NAMES = st.text('aé東 ,;|"\\\n', min_size=1).map(str.strip).filter(bool)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(NAMES, min_size=1, max_size=4), st.sampled_from(",;\t|"))
def test_any_names_read_back(named, names, separator):
    table = [["text", "entities"], *([name, f"{escape(name)} | X"] for name in names)]
    assert named(delimited(table, separator)) == [(name, [f"{name}/X"]) for name in names]
