import lxml.html
import pandas as pd
import pytest

from presto.report import page

HOSTILE = "</svg><script>alert(1)</script> $\\frac{$"


def bars(axes):
    axes.bar([HOSTILE, "b"], [1, 2])


def test_users_text_stays_text(tmp_path):
    frame = pd.DataFrame({HOSTILE: [HOSTILE], "n": [1234], "year": [1650], "share": [float("nan")]})
    sections = [page.Section(HOSTILE, page.table(frame) + page.chart(HOSTILE, bars) + page.chart("other", bars))]
    page.write_page(tmp_path / "index.html", HOSTILE, sections)
    html = lxml.html.parse(tmp_path / "index.html")
    assert not html.xpath("//script | //link | //*[@src]")
    assert html.xpath("//td/text()") == [HOSTILE, "1,234", "1650", "–"]
    assert HOSTILE in html.xpath("//svg//text/text()")
    identifiers = html.xpath("//@id")
    assert len(identifiers) == len(set(identifiers))


def test_a_chart_is_the_same_each_time():
    assert page.chart("bars", bars) == page.chart("bars", bars)


@pytest.mark.filterwarnings("error::UserWarning")
def test_a_long_name_leaves_room_for_the_chart():
    def draw(axes):
        axes.plot([1, 2], label="/folder" * 30 + "/mine")
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1))

    assert "/folder/mine" in page.chart("a", draw)
