"""Zips and folders, made as different systems make them."""

import io
import zipfile

PROJECT = {"tournament.yaml": "factions: {mine: {mind: mind.py}}", "mind.py": "x = 1"}


class _UnmarkedName(zipfile.ZipInfo):
    encoding = "utf-8"

    def _encodeFilenameFlags(self):  # noqa: N802
        return self.filename.encode(self.encoding), self.flag_bits


def zipped(files, encoding=None, method=zipfile.ZIP_DEFLATED):
    """A zip's bytes. With an `encoding`, the names are in it, and nothing in the zip says so."""
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", method) as archive:
        for name, data in files.items():
            entry = name
            if encoding:
                entry = _UnmarkedName(name)
                entry.encoding = encoding
            archive.writestr(entry, data)
    return content.getvalue()


def under(prefix, files=PROJECT):
    return {f"{prefix}{name}": data for name, data in files.items()}


def write_files(folder, files):
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data if isinstance(data, bytes) else data.encode())
    return folder


def names_in(folder):
    return {path.relative_to(folder).as_posix() for path in folder.rglob("*") if not path.is_dir()}
