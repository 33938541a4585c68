"""Excel workbooks. `book.xlsx#Sheet` picks a sheet."""

import warnings
import zipfile
from dataclasses import replace
from pathlib import Path
from typing import Any

from slender_tasks.corpora.readers import table
from slender_tasks.corpora.readers.file import File
from slender_tasks.corpora.readers.limits import check_size
from slender_tasks.corpora.readers.source import Contents, Source, shown
from slender_tasks.corpora.readers.table import Line, Retyped
from slender_tasks.errors import SlenderError, unknown

_FORMULA = Retyped("a formula with an empty or unsaved value")


def fits(file: File, source: Source) -> bool:
    return file.start.startswith(b"PK\x03\x04")


def read(file: File, source: Source) -> Contents:
    source = replace(source, unit="row")
    sheets = _sheets(file.path, source)
    if file.part:
        if file.part not in sheets:
            raise source.error(None, str(unknown("sheet", file.part, sheets)))
        sheets = {file.part: sheets[file.part]}
    openings = {name: lines[: table.OPENING_ROWS] for name, lines in sheets.items()}
    headers = {name: table.find_header(opening, source) for name, opening in openings.items()}
    names = [name for name in sheets if headers[name]]
    if not (names := names or [name for name in sheets if table.has_token_rows(openings[name], source)]):
        raise source.error(None, table.what_lacks(max(openings.values(), key=len, default=[]), source))
    if len(names) > 1:
        raise source.error(None, f"the sheets {shown(names)} all hold rows. Pick one, as in {file.path}#{names[0]}.")
    return table.read_table(sheets[names[0]], headers[names[0]], source)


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
