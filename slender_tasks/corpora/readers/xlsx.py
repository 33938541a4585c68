"""Excel workbooks. `book.xlsx#Sheet` picks a sheet."""

import warnings
import zipfile
from pathlib import Path
from typing import Any

from slender_tasks.corpora.readers.limits import check_size
from slender_tasks.corpora.readers.source import Source, shown
from slender_tasks.corpora.readers.table import OPENING_ROWS, Line, Retyped, find_header, no_header, rows_of_table
from slender_tasks.corpora.rows import Row
from slender_tasks.errors import SlenderError, unknown

_FORMULA = Retyped("a formula with an empty or unsaved value")


def read_xlsx(path: Path, sheet: str, source: Source) -> list[Row]:
    source.unit = "row"
    sheets = _sheets(path, source)
    if sheet:
        if sheet not in sheets:
            raise source.error(None, str(unknown("sheet", sheet, sheets)))
        sheets = {sheet: sheets[sheet]}
    headers = {name: header for name, lines in sheets.items() if (header := find_header(lines[:OPENING_ROWS], source))}
    if not headers:
        raise no_header(max(sheets.values(), key=len, default=[])[:OPENING_ROWS], source)
    name, *others = headers
    if others:
        raise source.error(None, f"the sheets {shown(list(headers))} all hold rows. Pick one, as in {path}#{name}.")
    return rows_of_table(sheets[name], headers[name], source)


def _sheets(path: Path, source: Source) -> dict[str, list[Line]]:
    try:
        with zipfile.ZipFile(path) as archive:
            check_size(path, sum(member.file_size for member in archive.infolist()))
        sheets = _load(path, saved_values=False)
        if any(cell is _FORMULA for lines in sheets.values() for _, cells in lines for cell in cells):
            saved = _load(path, saved_values=True)
            return {name: _with_saved_values(lines, dict(saved[name])) for name, lines in sheets.items()}
        return sheets
    except SlenderError:
        raise
    except Exception as error:  # openpyxl passes on whatever a damaged part makes its parsers raise
        raise source.error(None, f"this is not an xlsx workbook that can be read: {shown(str(error))}.") from error


def _load(path: Path, *, saved_values: bool) -> dict[str, list[Line]]:
    import openpyxl

    sheets: dict[str, list[Line]] = {}
    with path.open("rb") as file, warnings.catch_warnings():
        warnings.simplefilter("ignore")  # they are about styles and extensions, which are not read
        for sheet in openpyxl.load_workbook(file, read_only=True, data_only=saved_values).worksheets:
            sheet.reset_dimensions()  # some programs save a size that leaves rows out
            lines = ((number, [_text(cell) for cell in cells]) for number, cells in enumerate(sheet.iter_rows(), 1))
            sheets[sheet.title] = [line for line in lines if line[1]]
    return sheets


def _with_saved_values(lines: list[Line], saved: dict[int, Any]) -> list[Line]:
    return [
        (
            number,
            [
                value if value or cell is not _FORMULA else cell
                for cell, value in zip(cells, saved[number], strict=True)
            ],
        )
        for number, cells in lines
    ]


def _text(cell: Any) -> str:
    """What the cell shows, where that is certain."""
    value = cell.value
    if cell.data_type == "f":
        return _FORMULA
    if value is None:
        return ""
    if cell.data_type == "e":
        return Retyped(f"the error {value}")
    if isinstance(value, str):
        return value.replace("_x000D_", "").replace("\r\n", "\n")  # Excel escapes a carriage return
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, int | float) and cell.number_format in ("General", "@"):
        return str(value).removesuffix(".0")
    if isinstance(value, int) and set(cell.number_format) == {"0"}:
        return str(value).zfill(len(cell.number_format))
    return Retyped(f"the date or number {value}")
