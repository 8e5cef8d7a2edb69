"""Tables as a folder of Parquet files, which are written a part at a time."""

from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import numpy as np

from vbattle_analysis.column_arrays import MISSING, Coded, Column
from vbattle_analysis.run_tables import Part
from vbattle_schemas.atomic_write import writing_output
from vbattle_schemas.errors import InputError, VBattleError, require
from vbattle_schemas.reading import printable


def write_parquet(parts: Iterable[Part], folder: Path) -> None:
    """Write TABLE.parquet for each table. No file is replaced until every table has been read."""
    arrow, parquet = require("pyarrow", "frame"), require("pyarrow.parquet", "frame")
    if folder.exists() and not folder.is_dir():
        raise InputError(f"{printable(str(folder))} is a file, and this export is a folder")
    is_new = not folder.exists()
    try:
        folder.mkdir(exist_ok=True)
    except OSError as error:
        raise VBattleError(f"cannot write {printable(str(folder))}: {error.strerror}") from error
    try:
        with ExitStack() as files, ExitStack() as writing:
            writers = {}
            for name, columns in parts:
                table = arrow.table({key: _array(arrow, each) for key, each in columns.items()})
                if name not in writers:
                    path = files.enter_context(writing_output(folder / f"{name}.parquet"))
                    file = writing.enter_context(path.open("wb"))
                    writer = parquet.ParquetWriter(file, table.schema, compression="zstd")
                    writers[name] = writing.enter_context(writer)
                writers[name].write_table(table)
    finally:
        if is_new and not any(folder.iterdir()):
            folder.rmdir()


def _array(arrow: Any, column: Column) -> Any:
    if not isinstance(column, Coded):
        if column.dtype == object:
            return arrow.array(column, arrow.string())
        missing = np.isnan(column) if column.dtype == float else np.ma.getmaskarray(column)
        return arrow.array(np.ma.getdata(column), mask=missing)
    if column.holds == "text":
        codes = column.codes_in(names := sorted(column.used()))
        indexes = arrow.array(codes, mask=codes == MISSING)
        return arrow.DictionaryArray.from_arrays(indexes, arrow.array(names, arrow.string()))
    item = arrow.string() if column.holds == "texts" else arrow.int32()
    indexes = arrow.array(column.codes, mask=column.codes == MISSING)
    return arrow.array(column.values, arrow.list_(item)).take(indexes)
