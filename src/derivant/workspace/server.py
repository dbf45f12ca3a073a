"""Serves the page, the engine and one file, to one browser on this computer."""

import logging
import mimetypes
import secrets
import socket
import threading
from importlib.resources import files

from flask import Flask, Response, abort, jsonify, redirect, request
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException
from werkzeug.serving import make_server

from derivant.document.load import MAX_BYTES, read_text
from derivant.document.source import InvalidFile
from derivant.workspace.engine import answer
from derivant.workspace.files import ChangedElsewhere, EditedFile

LOOPBACK = "127.0.0.1"
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; "
    "style-src-attr 'unsafe-inline'; connect-src 'self'; img-src data:; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}


class Editor:
    """Listens from the moment that it is made. Raises OSError if the port is taken."""

    def __init__(self, file: EditedFile, port: int = 0) -> None:
        self._file = file
        self._token = secrets.token_urlsafe(32)
        self._tickets: set[str] = set()
        self._thinking = threading.Lock()
        logging.getLogger("werkzeug").setLevel(logging.ERROR)  # its log of requests would show the token
        with socket.create_server((LOOPBACK, port)) as listener:
            self.port: int = listener.getsockname()[1]
            self.server = make_server(LOOPBACK, self.port, self._app(), threaded=True, fd=listener.fileno())

    @property
    def address(self) -> str:
        return f"http://{LOOPBACK}:{self.port}/?token={self._token}"

    def address_for_once(self) -> str:
        """For a browser's command line, which other users of the computer can read."""
        ticket = secrets.token_urlsafe(32)
        self._tickets.add(ticket)
        return f"http://{LOOPBACK}:{self.port}/?ticket={ticket}"

    def _app(self) -> Flask:
        mimetypes.add_type("text/javascript", ".js")  # the registry of Windows may say otherwise
        app = Flask(__name__)
        # A request may hold both a file and its sheet, and JSON doubles every backslash.
        app.config["MAX_CONTENT_LENGTH"] = 8 * MAX_BYTES
        app.before_request(self._guard)
        app.after_request(_with_headers)
        app.register_error_handler(HTTPException, lambda error: _refusal(error.description, error.code))
        app.register_error_handler(OSError, lambda error: _refusal(error.strerror, 500))
        app.register_error_handler(InvalidFile, lambda error: _refusal(_words(error), 422))
        app.add_url_rule("/", "page", lambda: app.send_static_file("index.html"))
        app.add_url_rule("/report.css", "style", _report_style)
        app.add_url_rule("/engine", "engine", self._answer, methods=["POST"])
        app.add_url_rule("/file", "read", self._read)
        app.add_url_rule("/file", "write", self._write, methods=["PUT"])
        return app

    def _guard(self) -> ResponseReturnValue | None:
        host = request.headers.get("Host")
        if host not in (f"{LOOPBACK}:{self.port}", f"localhost:{self.port}"):
            abort(403, "this page answers only at the address that `derivant edit` printed")
        if request.headers.get("Origin", f"http://{host}") != f"http://{host}":
            abort(403, "this page does not answer other sites")
        if request.endpoint in ("static", "style"):
            return None
        if request.endpoint == "page" and (ticket := request.args.get("ticket")) in self._tickets:
            self._tickets.discard(ticket)
            return redirect(self.address)
        token = (
            request.args.get("token", "") if request.endpoint == "page" else request.headers.get("Token", "")
        )
        if not secrets.compare_digest(token.encode(), self._token.encode()):
            abort(403, "open the whole address that `derivant edit` printed; each run has its own")
        return None

    def _answer(self) -> Response:
        with self._thinking:
            return Response(answer(request.get_data(as_text=True)), mimetype="application/json")

    def _read(self) -> Response:
        data, version = self._file.read()
        if request.args.get("unless") == version:
            return jsonify(version=version)
        return jsonify(version=version, name=self._file.path.name, text=read_text(data))

    def _write(self) -> ResponseReturnValue:
        data = request.get_data()
        read_text(data)  # what could not be opened again is not written
        try:
            return jsonify(version=self._file.write(data, request.args["over"]))
        except ChangedElsewhere:
            return _refusal("the file was changed elsewhere", 409)


def _report_style() -> Response:
    return Response((files("derivant.report") / "templates" / "style.css").read_bytes(), mimetype="text/css")


def _words(error: InvalidFile) -> str:
    return f"{error.problems[0].message}; {error.problems[0].help}"


def _refusal(message: str, status: int) -> Response:
    return Response(message, status, mimetype="text/plain")


def _with_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    return response
