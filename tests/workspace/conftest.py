import threading

import pytest

from derivant.workspace.files import EditedFile
from derivant.workspace.server import Editor


@pytest.fixture
def file(tmp_path):
    return tmp_path / "work.yaml"


@pytest.fixture
def editor(file):
    """A running server for `file`, which need not exist yet."""
    editor = Editor(EditedFile(file))
    thread = threading.Thread(target=editor.server.serve_forever, kwargs={"poll_interval": 0.01})
    thread.start()
    yield editor
    editor.server.shutdown()
    thread.join()
