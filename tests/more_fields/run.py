"""presto's command, after what docs/architecture.md asks for two new fields: their rows in the registry, and a stage.

With the arguments `page TEXT`, it answers one token on the review page and prints what the page then has.
"""

import json
import sys
from pathlib import Path

from presto.fields import FIELDS, NO_LINK, Field, Kind

for field in [
    Field(
        "register",
        Kind.LABEL,
        exported=True,
        indexed=True,
        correctable=True,
        asked=True,
        names={"tei": "ana", "conllu": "Register"},
    ),
    Field("echo", Kind.LINK, exported=True, correctable=True, names={"tei": "corresp", "conllu": "Echo"}),
]:
    FIELDS[field.name] = field


def annotate(document):
    """A token is short or long, and echoes the last one before it that has its lemma."""
    import numpy as np

    from presto.columns import Column

    last, links = {}, []
    for token, row in enumerate(document):
        links.append(last.get(row.lemma, NO_LINK))
        last[row.lemma] = token
    document.fill("echo", np.array(links, np.int32))
    document.fill("register", Column.of("long" if len(row.form) > 3 else "short" for row in document))


def page(text):
    from presto.web.app import create_app
    from presto.web.site import Site

    client, who = create_app(Site({text.stem: text}), "s").test_client(), {"name": text.stem, "annotator": "anne"}
    html = client.get("/review/text", query_string=who | {"token": "s"}, follow_redirects=True).text
    shown = client.get("/review/api/tokens", query_string=who).json
    edit = {"place": shown["tokens"][1]["span"], "was": None, "over": shown["tokens"][1]["proposed"]}
    body = {"version": shown["version"], "edits": [edit | {"now": {"register": "noble"}}]}
    client.post("/review/api/edit", query_string=who, json=body, headers={"Origin": "http://localhost"})
    print(json.dumps({"html": html, **client.get("/review/api/tokens", query_string=who).json}))


if __name__ == "__main__":
    from presto.cli import main
    from presto.tagging import cascade

    cascade.ANNOTATORS.append(annotate)
    page(Path(sys.argv[2])) if sys.argv[1] == "page" else main()
