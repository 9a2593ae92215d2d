"""Keeps out the other users of the machine: a request needs the user's secret, in its address or in a cookie."""

import hashlib
import secrets
from html import escape
from pathlib import Path
from urllib.parse import urlencode

from flask import Response, abort, current_app, redirect, request
from flask.typing import ResponseReturnValue
from platformdirs import user_state_path

from presto.files import write_text, writing
from presto.translation import gettext
from presto.web.language import YEAR

PARAMETER = "token"


def _private_folder() -> Path:
    folder = user_state_path("presto") / "private"
    with writing(folder):
        folder.mkdir(0o700, parents=True, exist_ok=True)
        folder.chmod(0o700)
    return folder


def user_secret() -> str:
    """The same at each start, so that bookmarks go on working."""
    path = _private_folder() / "secret"
    if not path.exists() or not path.read_text("ascii").strip():
        write_text(path, secrets.token_hex(24))
        path.chmod(0o600)
    return path.read_text("ascii").strip()


def opening_page(address: str) -> Path:
    """A file that leads a browser there. The address itself would show in the list of processes."""
    path = _private_folder() / "open.html"
    write_text(path, f'<meta http-equiv="refresh" content="0;url={escape(address)}">\n')
    return path


def _cookie() -> str:
    """All ports share their cookies, and a tunnel may bring another machine's server to one of them."""
    return f"presto_{hashlib.sha256(current_app.config['SECRET'].encode()).hexdigest()[:8]}"


def _is_secret(given: str | None) -> bool:
    return secrets.compare_digest((given or "").encode(errors="replace"), current_app.config["SECRET"].encode())


def check_secret() -> ResponseReturnValue | None:
    in_address = _is_secret(request.args.get(PARAMETER))
    if not (in_address or _is_secret(request.cookies.get(_cookie())) or request.endpoint == "static"):
        abort(
            403,
            gettext(
                "Open the whole address that presto serve printed, with its token. This browser will then remember it."
            ),
        )
    if in_address and request.method == "GET" and request.headers.get("Sec-Fetch-Dest") == "document":
        # Out of the address bar, from which it would be copied along with a link.
        others = [(name, value) for name, value in request.args.items(multi=True) if name != PARAMETER]
        return redirect(f"{request.base_url}?{urlencode(others)}".removesuffix("?"))
    return None


def set_cookie(response: Response) -> Response:
    if _is_secret(request.args.get(PARAMETER)):
        response.set_cookie(_cookie(), current_app.config["SECRET"], max_age=YEAR, httponly=True, samesite="Lax")
    return response
