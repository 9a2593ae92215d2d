"""`presto serve`."""

import errno
import sys
from pathlib import Path
from typing import Annotated

import typer

from presto.cli.options import Model, Patches, Rules, Tagset, tagger
from presto.errors import InputError, PrestoError

DEFAULT_PORT = 8765


def serve(
    texts: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[INPUT]...", help="Texts to review, tagged or not. Default: the project's."),
    ] = None,
    index: Annotated[
        Path | None, typer.Option(metavar="CORPUS", help="The index to search. Default: the project's.")
    ] = None,
    annotations: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Where corrections are saved. Default: annotations.")
    ] = None,
    annotator: Annotated[str, typer.Option(metavar="NAME", help="Who annotates. Default: the page asks.")] = "",
    model: Model = "",
    tagset: Tagset = None,
    rules: Rules = None,
    patches: Patches = None,
    port: Annotated[
        int | None,
        typer.Option(min=0, max=65535, metavar="N", help=f"Default: {DEFAULT_PORT} or, if taken, a free one."),
    ] = None,
    browser: Annotated[bool, typer.Option("--open", help="Open the page in your browser.")] = False,
) -> None:
    """Show the local pages: review and search."""
    from presto.gold import ids
    from presto.gold.open_journal import checked_name
    from presto.pipeline import load_with
    from presto.project import layout
    from presto.web import access
    from presto.web.app import listen
    from presto.web.guards import LOOPBACK
    from presto.web.site import Site

    if index is not None and not index.is_dir():
        raise InputError(index, "no such index; make one with `presto index`")
    tagging = tagger(model or "default", tagset, rules, patches)
    site = Site(ids.named(texts) if texts else {}, index, pipeline=lambda: load_with(tagging))
    site.find_texts = lambda: ids.named_now(texts or [])
    if layout.CONFIG.is_file():
        from presto.project import config, following, gold, review

        if rules or patches:
            raise PrestoError("in a project, rules and patches are those that config.yaml names")
        settings = config.load({name: value for name, value in [("model", model), ("tagset", tagset)] if value})
        site.index, site.annotations = index or layout.INDEX, settings.annotations
        site.pipeline, read, by_period = review.reader(settings)
        site.lemmas, site.metadata = gold.lemmas(settings), settings.metadata
        if not texts:
            site.finder, site.read, site.tagger = following.finder(settings), read, by_period
            site.texts, site.find_texts = dict(site.finder.texts), lambda: following.texts(settings)
    elif not texts and index is None:
        raise PrestoError("no config.yaml here: run this in a project, or name texts or an --index")
    site.annotations = annotations or site.annotations
    site.annotator = annotator and checked_name(annotator)
    secret = access.user_secret()
    try:
        server = listen(site, DEFAULT_PORT if port is None else port, secret)
    except OSError as error:
        if port is not None or error.errno != errno.EADDRINUSE:
            raise PrestoError(f"cannot listen on this port ({error.strerror}); give another --port") from None
        server = listen(site, 0, secret)
    address = f"http://{LOOPBACK}:{server.effective_port}/?{access.PARAMETER}={secret}"
    print(address, flush=True)
    print("Open this address in your browser, and keep it to yourself. Ctrl+C stops the server.", file=sys.stderr)
    if browser:
        import webbrowser

        webbrowser.open(access.opening_page(address).as_uri())
    server.run()


COMMANDS = [serve]
