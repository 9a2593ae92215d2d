"""Self-contained HTML reports: a page is a list of sections, with its style and charts inside it.

Templates stand in `templates/` and escape every value. There, `frame | table` shows a DataFrame.
"""

import io
import re
import warnings
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import jinja2
from markupsafe import Markup

from presto import __version__
from presto.files import write_text

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

# Told apart with any colour vision.
COLOURS = ["#24578a", "#d1711f", "#2a8c6a", "#a8508c", "#6a655b", "#5aa9d6", "#b3a125"]

_LONGEST_NAME = 40

STYLE: Any = {
    "svg.fonttype": "none",  # text stays text, which can be searched and copied
    "text.parse_math": False,  # a user's `$` is not TeX
    "font.size": 9.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": "#b5afa2",
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#eeeae0",
    "xtick.color": "#6a655b",
    "ytick.color": "#6a655b",
    "legend.frameon": False,
}


class Section(NamedTuple):
    title: str
    html: Markup


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent / "templates"),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals["version"] = __version__
    environment.filters["table"] = table
    return environment


def render(template: str, /, **values: Any) -> Markup:
    """A fragment, or a whole page if the template extends `base.html`."""
    return Markup(_environment().get_template(template).render(values))


def section(title: str, template: str, /, **values: Any) -> Section:
    return Section(title, render(template, **values))


def write_page(path: Path, title: str, sections: Iterable[Section], subtitle: str = "") -> None:
    write_text(path, render("base.html", title=title, subtitle=subtitle, sections=list(sections)))


def table(frame: pd.DataFrame, formats: Mapping[str, str] | None = None) -> Markup:
    """`formats` gives format specifications by column; otherwise a decimal has two places."""
    import pandas as pd

    def shown(name: str, value: Any) -> Any:
        if pd.isna(value):
            return "–"
        if formats and name in formats:
            return format(value, formats[name])
        if isinstance(value, float):
            return f"{value:,.2f}"
        return f"{value:,}" if type(value) is int and name != "year" else value

    numeric = [pd.api.types.is_numeric_dtype(kind) for kind in frame.dtypes]
    rows = [list(map(shown, frame.columns, row)) for row in frame.itertuples(index=False)]
    return render("table.html", names=list(frame.columns), numeric=numeric, rows=rows)


def chart(label: str, draw: Callable[[Axes], object], size: tuple[float, float] = (7.5, 3.4)) -> Markup:
    """What `draw` puts on a pair of axes, in the reports' style. `size` is in inches."""
    import matplotlib
    from cycler import cycler
    from matplotlib.figure import Figure

    with matplotlib.rc_context(STYLE | {"axes.prop_cycle": cycler(color=COLOURS)}):
        figure = Figure(figsize=size, layout="constrained")
        draw(figure.subplots())
        return svg(figure, label)


def svg(figure: Figure, label: str) -> Markup:
    """The figure as an inline element, the same bytes each time. `label` describes it to a screen reader."""
    import matplotlib

    # A model is named by its path, which can leave no room for the chart.
    for entry in (each for axes in figure.axes if (legend := axes.get_legend()) for each in legend.get_texts()):
        if len(name := entry.get_text()) > _LONGEST_NAME:
            entry.set_text(f"…{name[-_LONGEST_NAME:]}")
    text = io.StringIO()
    with matplotlib.rc_context(STYLE | {"svg.hashsalt": label}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")  # the browser draws the text, in its own fonts
        no_metadata = dict.fromkeys(["Creator", "Date", "Format", "Type"])
        figure.savefig(text, format="svg", transparent=True, metadata=no_metadata)
    drawing = text.getvalue().partition("<svg")[2]
    # Every figure numbers its groups from 1, and a page's identifiers must differ.
    drawing = re.sub(r'<g id="[\w.]+_\d+"', "<g", drawing)
    drawing = re.sub(r"<style.*?</style>", "", drawing, flags=re.DOTALL)
    return Markup('<svg class="chart" role="img" aria-label="{}"').format(label) + Markup(drawing)
