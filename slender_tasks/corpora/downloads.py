"""Files of a pinned commit on GitHub: fetched once, checked at each use, and never left half written."""

import hashlib
import os
import shutil
import tarfile
from collections.abc import Iterable
from fnmatch import fnmatchcase
from functools import cache
from pathlib import Path, PurePosixPath
from urllib.parse import quote

from slender_tasks.corpora.definitions import Download
from slender_tasks.errors import SlenderError
from slender_tasks.locations import data_folder

FILE_URL = "https://raw.githubusercontent.com/{repository}/{commit}/{path}"
ARCHIVE_URL = "https://codeload.github.com/{repository}/tar.gz/{commit}"
_PATIENCE_SECONDS = 30


def place_of(download: Download) -> Path:
    """Where the file, or the pattern of several, lies in the data folder."""
    return data_folder() / download.repository.partition("/")[2] / download.path


def present_files(download: Download) -> list[Path]:
    return _matching(place_of(download))


def fetch(download: Download) -> list[Path]:
    """The checked files, downloaded first if none is there. With the files in place, nothing is written."""
    files = present_files(download) or _download_once(download)
    if not _is_pinned(files, download):
        raise SlenderError(
            f"{_target(download)} does not match the checksum of {download.repository} at {download.commit[:12]}: "
            "it was edited, is incomplete, or comes from another commit. Delete it, and it is downloaded again."
        )
    return files


def checksum(files: Iterable[Path], line_end: bytes | None = None) -> str:
    """What `cat FILES | sha256sum` prints, after changing every line end to `line_end` if that is given."""
    digest = hashlib.sha256()
    for path in files:
        content = path.read_bytes()
        digest.update(content.replace(b"\r\n", b"\n").replace(b"\n", line_end) if line_end else content)
    return digest.hexdigest()


def _is_pinned(files: list[Path], download: Download) -> bool:
    stamps = [(stat.st_ctime_ns, stat.st_size) for stat in map(os.stat, files)]
    return _has_checksum(tuple(files), download.sha256, tuple(stamps))


@cache
def _has_checksum(files: tuple[Path, ...], sha256: str, _stamps: tuple[tuple[int, int], ...]) -> bool:
    # Git may have changed the line ends, either way, when it checked a copy out.
    return any(checksum(files, line_end).startswith(sha256) for line_end in (None, b"\n", b"\r\n"))


def _matching(place: Path) -> list[Path]:
    if "*" not in place.name:
        return [place] if place.is_file() else []
    names = [path.name for path in place.parent.iterdir()] if place.parent.is_dir() else []
    return [place.parent / name for name in sorted(names) if _is_named(name, place.name)]


def _is_named(name: str, pattern: str) -> bool:
    return fnmatchcase(name, pattern) and not name.startswith(".")


def _is_folder(download: Download) -> bool:
    return "*" in download.path


def _target(download: Download) -> Path:
    """The one file or folder that a download puts in place."""
    return place_of(download).parent if _is_folder(download) else place_of(download)


def _url(download: Download) -> str:
    template = ARCHIVE_URL if _is_folder(download) else FILE_URL
    return template.format(repository=download.repository, commit=download.commit, path=quote(download.path))


def _download_once(download: Download) -> list[Path]:
    from filelock import FileLock
    from requests import HTTPError, RequestException
    from urllib3.exceptions import HTTPError as TransferError

    try:
        data_folder().mkdir(parents=True, exist_ok=True)
        with FileLock(data_folder() / ".download.lock"):
            if not present_files(download):  # another process may have fetched it meanwhile
                _download(download)
    except HTTPError as error:
        raise _failure(download, f"the server answered {error.response.status_code}") from error
    except (RequestException, TransferError, tarfile.TarError, EOFError) as error:
        raise _failure(download, "the server cannot be reached, or the transfer broke off") from error
    except OSError as error:
        cause = f"{data_folder()} cannot be written to ({error.strerror}); SLENDER_DATA_DIR chooses another folder"
        raise _failure(download, cause) from error
    return present_files(download)


def _download(download: Download) -> None:
    from pooch import HTTPDownloader

    staging = data_folder() / ".download"
    shutil.rmtree(staging, ignore_errors=True)  # left by a process that was killed
    staging.mkdir()
    try:
        staged = staging / "received"
        downloader = HTTPDownloader(progressbar=True, chunk_size=1 << 16, timeout=_PATIENCE_SECONDS)
        downloader(_url(download), str(staged), None)
        files = [staged]
        if _is_folder(download):
            archive, staged = staged, staging / "unpacked"
            files = _unpack(archive, PurePosixPath(download.path), staged)
        if not checksum(files).startswith(download.sha256):
            raise _failure(download, "what arrived does not match its checksum")
        _target(download).parent.mkdir(parents=True, exist_ok=True)
        staged.replace(_target(download))
    finally:
        shutil.rmtree(staging)


def _unpack(archive: Path, pattern: PurePosixPath, folder: Path) -> list[Path]:
    """GitHub does not keep an archive's bytes stable, so it is the unpacked files that have the checksum."""
    folder.mkdir()
    with tarfile.open(archive) as members:
        for member in members:
            path = PurePosixPath(member.name.partition("/")[2])
            wanted = member.isfile() and path.parent == pattern.parent and _is_named(path.name, pattern.name)
            if wanted and (content := members.extractfile(member)):
                (folder / path.name).write_bytes(content.read())
    return _matching(folder / pattern.name)


def _failure(download: Download, cause: str) -> SlenderError:
    by_hand = f"save {_url(download)} as {_target(download)}"
    if _is_folder(download):
        folder = PurePosixPath(download.path).parent
        by_hand = f"unpack {_url(download)} and put its folder {folder} at {_target(download)}"
    return SlenderError(f"Could not download {download.path}: {cause}. Try again, or {by_hand}")
