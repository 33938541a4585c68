import hashlib
import io
import subprocess
import sys
import tarfile
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from slender_tasks.corpora import downloads
from slender_tasks.corpora.definitions import Download
from slender_tasks.corpora.downloads import fetch
from slender_tasks.errors import SlenderError

CONTENT = b"Accra B-LOC\n\nLima B-LOC\n"


def pinned(path, content):
    return Download(repository="owner/corpus", commit="a" * 40, path=path, sha256=hashlib.sha256(content).hexdigest())


def archive(files):
    buffer = io.BytesIO()
    with tarfile.open(fileobj=buffer, mode="w:gz") as members:
        for name, content in files.items():
            member = tarfile.TarInfo(f"corpus-aaaa/{name}")
            member.size = len(content)
            members.addfile(member, io.BytesIO(content))
    return buffer.getvalue()


FILE = pinned("data/test.txt", CONTENT)
FOLDER = pinned("articles/*.tsv", b"onetwo")
ARCHIVE = archive({"articles/2.tsv": b"two", "articles/1.tsv": b"one", "articles/old/3.tsv": b"x", "README.md": b"x"})


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        server.requests.append(self.path)
        time.sleep(server.delay)
        self.send_response(server.status)
        self.send_header("Content-Length", str(len(server.body) + server.shortfall))
        self.end_headers()
        self.wfile.write(server.body)

    def log_message(self, *_):
        pass


@pytest.fixture
def data(tmp_path, monkeypatch):
    monkeypatch.setenv("SLENDER_DATA_DIR", str(tmp_path / "data"))
    return tmp_path / "data"


@pytest.fixture(autouse=True)
def server(data, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        vars(server).update(body=CONTENT, status=200, shortfall=0, delay=0, requests=[])
        address = f"http://127.0.0.1:{server.server_port}"
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        monkeypatch.setattr(downloads, "FILE_URL", address + "/{repository}/{commit}/{path}")
        monkeypatch.setattr(downloads, "ARCHIVE_URL", address + "/{repository}/tar.gz/{commit}")
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def left_in(data):
    files = [path for path in data.rglob("*") if path.is_file() and path.suffix != ".lock"]
    return sorted(path.relative_to(data).as_posix() for path in files)


def put(data, content):
    (data / "corpus/data").mkdir(parents=True, exist_ok=True)
    (data / "corpus/data/test.txt").write_bytes(content)


def test_a_file_is_fetched_once_with_a_progress_bar(server, data, capsys):
    assert fetch(FILE) == fetch(FILE) == [data / "corpus/data/test.txt"]
    assert fetch(FILE)[0].read_bytes() == CONTENT
    assert server.requests == [f"/owner/corpus/{'a' * 40}/data/test.txt"]
    printed = capsys.readouterr()
    assert "100%" in printed.err and not printed.out


def test_only_the_wanted_files_of_an_archive_are_kept(server, data):
    server.body = ARCHIVE
    assert [path.read_bytes() for path in fetch(FOLDER)] == [b"one", b"two"]
    assert left_in(data) == ["corpus/articles/1.tsv", "corpus/articles/2.tsv"]


@pytest.mark.parametrize(
    ("download", "fault", "cause"),
    [
        (FILE, {"shortfall": 9}, "broke off"),
        (FILE, {"status": 404}, "answered 404"),
        (FILE, {"body": b"<html>Sign in</html>"}, "does not match its checksum"),
        (FOLDER, {"body": ARCHIVE[:60]}, "broke off"),
        (FOLDER, {"body": archive({"articles/1.tsv": b"one"})}, "does not match its checksum"),
    ],
)
def test_a_failed_transfer_leaves_nothing_and_can_be_retried(server, data, download, fault, cause):
    vars(server).update(fault)
    with pytest.raises(SlenderError, match=cause):
        fetch(download)
    assert left_in(data) == []
    vars(server).update(body=CONTENT if download is FILE else ARCHIVE, status=200, shortfall=0)
    assert len(fetch(download)) == len(left_in(data)) > 0


@pytest.mark.parametrize(("download", "place"), [(FILE, "corpus/data/test.txt"), (FOLDER, "corpus/articles")])
def test_with_no_server_the_message_says_what_to_put_where(server, data, download, place):
    server.shutdown()
    server.server_close()
    with pytest.raises(SlenderError, match="cannot be reached") as error:
        fetch(download)
    assert f"{server.server_port}/owner/corpus/" in str(error.value) and str(data / place) in str(error.value)


def test_what_a_killed_process_left_is_cleared(data):
    (data / ".download/unpacked").mkdir(parents=True)
    (data / ".download/received").write_bytes(b"Acc")
    fetch(FILE)
    assert left_in(data) == ["corpus/data/test.txt"]


def test_two_processes_share_one_download(server, data):
    server.delay = 0.5
    script = (
        "from slender_tasks.corpora import downloads as d; from slender_tasks.corpora.definitions import Download;"
        f"d.FILE_URL = {downloads.FILE_URL!r}; d.fetch({FILE!r})"
    )
    processes = [subprocess.Popen([sys.executable, "-c", script]) for _ in range(2)]
    assert [process.wait() for process in processes] == [0, 0]
    assert len(server.requests) == 1 and left_in(data) == ["corpus/data/test.txt"]


@pytest.mark.parametrize(("upstream", "copy"), [(b"\n", b"\r\n"), (b"\r\n", b"\n"), (b"\n", b"\n")])
def test_a_copy_with_either_line_end_is_used_and_nothing_is_written(server, data, upstream, copy):
    put(data, CONTENT.replace(b"\n", copy))
    assert fetch(pinned("data/test.txt", CONTENT.replace(b"\n", upstream)))
    assert not server.requests and list(data.iterdir()) == [data / "corpus"]


def test_a_file_edited_after_its_check_is_refused_and_kept(data):
    fetch(FILE)
    put(data, b"Accra O\n")
    with pytest.raises(SlenderError, match=r"test\.txt does not match the checksum"):
        fetch(FILE)
    assert (data / "corpus/data/test.txt").read_bytes() == b"Accra O\n"


def test_a_folder_that_cannot_be_written_to_is_named(data):
    data.write_text("a file in the folder's place")
    with pytest.raises(SlenderError, match=r"cannot be written to.*SLENDER_DATA_DIR"):
        fetch(FILE)
