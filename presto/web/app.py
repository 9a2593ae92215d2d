"""The web application and its server."""

import logging
from importlib import import_module
from threading import Thread
from typing import Any

import waitress
from flask import Flask, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.exceptions import HTTPException, default_exceptions

from presto.errors import OutputError, PrestoError
from presto.translation import gettext
from presto.web import access, guards, language
from presto.web.site import Site

# Modules of presto.web, each with a Flask `blueprint` named like it and a view called `page`: see templates/base.html.
PAGES = ["review", "search"]
MAX_REQUEST_BYTES = 8 * 2**20


def create_app(site: Site, secret: str) -> Flask:
    app = Flask(__name__)
    app.config.update(SITE=site, SECRET=secret, MAX_CONTENT_LENGTH=MAX_REQUEST_BYTES)
    language.install(app)
    app.before_request(guards.check_request)
    app.before_request(access.check_secret)
    app.after_request(access.set_cookie)
    app.after_request(guards.add_headers)
    app.register_error_handler(PrestoError, lambda error: _refuse(str(error), 400))
    app.register_error_handler(OutputError, lambda error: _refuse(str(error), 507))
    app.register_error_handler(HTTPException, lambda error: _refuse(_description(error), error.code))
    for name in PAGES:
        app.register_blueprint(import_module(f"presto.web.{name}").blueprint)
    first = PAGES[-1] if site.index and not site.texts else PAGES[0]
    app.add_url_rule("/", "home", lambda: redirect(url_for(f"{first}.page", token=request.args.get(access.PARAMETER))))
    return app


def listen(site: Site, port: int, secret: str) -> Any:
    """A server bound to the loopback address; `.effective_port` is its port and `.run()` serves."""
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # warns whenever a request waits its turn
    app = create_app(site, secret)
    server = waitress.create_server(app, host=guards.LOOPBACK, port=port, max_request_body_size=MAX_REQUEST_BYTES)
    if site.texts:
        Thread(target=app.extensions["review"].warm_up, daemon=True).start()
    return server


def _description(error: HTTPException) -> str:
    """Ours, or in place of Werkzeug's."""
    if error.description != default_exceptions[error.code or 500].description:
        return str(error.description)
    if error.code == 500:
        return gettext("presto has a fault. Its details are where presto serve is running.")
    return gettext("There is no such page.") if error.code == 404 else gettext("This request cannot be answered.")


def _refuse(message: str, status: int) -> ResponseReturnValue:
    if "text/html" in request.accept_mimetypes.values():
        return render_template("error.html", message=message), status
    return {"error": message}, status
