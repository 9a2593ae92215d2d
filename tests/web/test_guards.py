import pytest

from presto.web.app import create_app, listen
from presto.web.site import Site


@pytest.fixture
def client(tmp_path):
    app = create_app(Site(annotations=tmp_path), "secret")
    app.add_url_rule("/change", "change", lambda: {"done": True}, methods=["POST"])
    client = app.test_client()
    for host in ("localhost", "127.0.0.1"):
        client.get("/?token=secret", headers={"Host": host})
    return client


def test_listens_on_loopback_only(tmp_path):
    server = listen(Site(annotations=tmp_path), 0, "secret")
    assert server.socket.getsockname()[0] == "127.0.0.1"
    server.close()


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "127.0.0.1:9000"}, 200),
        ({"Host": "localhost.example.org"}, 403),
        ({"Origin": "http://example.org"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "script"}, 403),
        ({"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"}, 200),
    ],
)
def test_reading_checks_host_and_origin(client, headers, status):
    assert client.get("/review/", headers=headers).status_code == status


@pytest.mark.parametrize(
    ("origin", "status"), [("http://localhost", 200), ("http://localhost:81", 403), ("null", 403), ("", 403)]
)
def test_a_change_needs_our_own_origin(client, origin, status):
    assert client.post("/change", headers={"Origin": origin} if origin else {}).status_code == status


def test_pages_may_load_nothing_from_elsewhere(client):
    assert "default-src 'self'" in client.get("/review/").headers["Content-Security-Policy"]


def test_language_follows_the_browser_then_the_choice(client):
    french = {"Accept-Language": "fr-CA,fr;q=0.9"}
    assert '<html lang="fr">' in client.get("/review/", headers=french).text
    client.get("/review/?lang=en")
    assert '<html lang="en">' in client.get("/review/", headers=french).text


def test_nothing_is_read_or_changed_without_the_secret(client):
    stranger, ours = client.application.test_client(), {"Origin": "http://localhost"}
    for address in ("/", "/review/", "/search/?q=roi", "/review/api/tokens?name=a", "/?token=", "/?token=sécret"):
        assert stranger.get(address).status_code == 403
    assert stranger.post("/change", headers=ours).status_code == 403
    assert "HttpOnly" in stranger.get("/?token=secret").headers["Set-Cookie"]
    assert stranger.post("/change", headers=ours).status_code == 200


def test_a_browser_is_refused_with_a_page_and_a_script_with_json(client):
    stranger = client.application.test_client()
    chromium = "text/html,application/xml;q=0.9,*/*;q=0.8,application/signed-exchange;v=b3;q=0.7"
    kinds = [stranger.get("/", headers={"Accept": accept}).mimetype for accept in (chromium, "*/*")]
    assert kinds == ["text/html", "application/json"]
