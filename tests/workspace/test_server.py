import json
import os
import signal
import stat
import subprocess
import sys
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest
from click.testing import CliRunner

from derivant.cli import main
from derivant.document.load import MAX_BYTES


def call(address, method, path, body=None, **headers):
    url = urlsplit(address)
    connection = HTTPConnection(url.hostname, url.port)
    connection.request(method, path, body, {"Token": url.query.removeprefix("token="), **headers})
    with connection.getresponse() as response:
        response.text = response.read().decode()
    connection.close()
    return response


def version(editor):
    return json.loads(call(editor.address, "GET", "/file").text)["version"]


def put(editor, text, over):
    return call(editor.address, "PUT", f"/file?over={over}", text.encode())


@pytest.mark.parametrize("method, path", [("GET", "/file"), ("PUT", "/file?over="), ("POST", "/engine")])
@pytest.mark.parametrize(
    "headers",
    [
        {"Token": ""},
        {"Token": "é"},
        {"Host": "example.org"},
        {"Origin": "http://example.org"},
        {"Origin": "null"},
    ],
    ids=str,
)
def test_a_request_needs_the_token_and_our_own_host_and_origin(editor, file, method, path, headers):
    assert call(editor.address, method, path, b"- a", **headers).status == 403
    assert not file.exists()


def test_it_listens_on_loopback_only(editor):
    assert editor.server.socket.getsockname()[0] == "127.0.0.1"


def test_the_page_needs_the_token_and_may_load_nothing_from_elsewhere(editor):
    assert call(editor.address, "GET", "/").status == 403
    response = call(editor.address, "GET", f"/?{urlsplit(editor.address).query}")
    assert response.status == 200
    assert response.headers["Content-Security-Policy"].startswith("default-src 'none'; script-src 'self';")


def test_the_address_given_to_the_browser_works_once(editor):
    path = f"/?{urlsplit(editor.address_for_once()).query}"
    assert call(editor.address, "GET", path).headers["Location"] == editor.address
    assert call(editor.address, "GET", path).status == 403


@pytest.mark.parametrize("path", ["/other.yaml", "/static/../server.py", "/static/%2e%2e/server.py"])
def test_no_other_file_is_served(editor, file, path):
    file.with_name("other.yaml").write_text("- a")
    assert call(editor.address, "GET", path).status == 404


def test_a_change_made_elsewhere_is_never_overwritten(editor, file):
    file.write_text("- made meanwhile")
    assert put(editor, "- mine", "").status == 409
    seen = version(editor)
    file.write_text("- changed meanwhile")
    assert put(editor, "- mine", seen).status == 409
    assert file.read_text() == "- changed meanwhile"
    assert put(editor, "- x̄", version(editor)).status == 200
    assert file.read_text(encoding="utf-8") == "- x̄"
    assert os.listdir(file.parent) == [file.name]


def test_a_save_that_fails_leaves_the_file_whole(editor, file, monkeypatch):
    def full(_):
        raise OSError(28, "No space left on device")

    file.write_text("- a")
    assert put(editor, "a" * (MAX_BYTES + 1), version(editor)).status == 422
    monkeypatch.setattr(os, "fsync", full)
    response = put(editor, "- b", version(editor))
    assert (response.status, response.text) == (500, "No space left on device")
    assert file.read_text() == "- a"
    assert os.listdir(file.parent) == [file.name]


@pytest.mark.skipif(os.name == "nt", reason="needs links, modes and signals")
def test_the_command_saves_through_a_link_and_stops_quietly(file):
    file.write_text("- a")
    file.chmod(0o600)
    link = file.with_name("link.yaml")
    link.symlink_to(file)
    command = [sys.executable, "-m", "derivant", "edit", "--no-browser", link]
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            address = process.stdout.readline().strip()
            seen = json.loads(call(address, "GET", "/file").text)["version"]
            assert call(address, "PUT", f"/file?over={seen}", b"- b").status == 200
        finally:
            process.send_signal(signal.SIGINT)
        assert process.stderr.read() == f"Editing {link} at this address. Ctrl+C stops.\n"
    assert process.returncode == 0
    assert (link.is_symlink(), file.read_text(), stat.S_IMODE(file.stat().st_mode)) == (True, "- b", 0o600)


def test_the_command_refuses_what_it_could_not_edit(editor, file):
    def refusal(*arguments):
        result = CliRunner().invoke(main, ["edit", "--no-browser", *map(str, arguments)])
        assert result.exit_code == 2
        return result.output

    assert "there is no folder" in refusal(file.parent / "missing" / "a.yaml")
    assert "is a directory" in refusal(file.parent)
    assert "--port" in refusal(file, "--port", editor.port)
    file.write_bytes("- é".encode("latin-1"))
    assert "not UTF-8" in refusal(file)
