"""Keeps other web sites, open in the same browser, from reading or changing a user's work."""

from flask import Response, abort, request

from presto.translation import gettext

LOOPBACK = "127.0.0.1"

# No inline script or style, and nothing from another origin.
_HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'self'; "
    "frame-ancestors 'none'; object-src 'none'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def check_request() -> None:
    # A site can point its own name at this machine (DNS rebinding), but the name still shows in Host.
    # Any port will do, since an SSH tunnel changes it.
    if request.host.partition(":")[0].lower() not in (LOOPBACK, "localhost"):
        abort(403, gettext("presto answers only at 127.0.0.1 and localhost"))
    origin = request.headers.get("Origin")
    if origin != f"http://{request.host}" and (origin is not None or request.method not in ("GET", "HEAD")):
        abort(403, gettext("the request does not come from presto's own pages"))
    # Images and scripts are fetched without Origin. Only following a link may come from elsewhere.
    foreign = request.headers.get("Sec-Fetch-Site") in ("cross-site", "same-site")
    if foreign and request.headers.get("Sec-Fetch-Dest") != "document":
        abort(403, gettext("the request does not come from presto's own pages"))


def add_headers(response: Response) -> Response:
    response.headers.update(_HEADERS)
    response.headers.setdefault("Cache-Control", "no-store")
    return response
