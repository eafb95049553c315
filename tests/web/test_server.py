import io
import socket

import lxml.html
import pytest
from scenarios import EXAMPLES
from support import write

import agreeport
from agreeport.core import limits
from agreeport.web.app import create_app
from agreeport.web.server import bind

ADDRESS = "http://127.0.0.1:8765"
SEVERITY = (EXAMPLES / "severity.csv").read_text()


def post(path="/preview", files=None, headers=None, **fields):
    uploads = [(io.BytesIO(text.encode()), name) for name, text in (files or {"r.csv": SEVERITY}).items()]
    data = {"files": uploads, "touched": list(fields), **fields}
    return create_app(8765).test_client().post(path, base_url=ADDRESS, data=data, headers=headers)


def question(response):
    return "".join(lxml.html.fromstring(response.text).xpath("//*[@id='question']//text()"))


@pytest.mark.parametrize(
    "headers", [{"Host": "elsewhere.test:8765"}, {"Origin": "http://elsewhere.test"}, {"Origin": "null"}]
)
def test_a_foreign_host_or_origin_is_rejected(headers):
    assert post(headers=headers).status_code == 403
    assert post(headers={"Origin": ADDRESS}).status_code == 200


def test_it_listens_on_loopback_and_a_busy_port_gets_a_message():
    server = bind(0)
    assert server.socket.getsockname()[0] == "127.0.0.1"
    server.server_close()
    with socket.create_server(("127.0.0.1", 0)) as busy, pytest.raises(agreeport.InputError, match="--port 0"):
        bind(busy.getsockname()[1])


@pytest.mark.parametrize(
    "setting", ['weights = "own.csv"', 'templates = "."', 'into = "own.csv"', '[item.rating]\nweights = "own.csv"']
)
def test_an_uploaded_study_file_cannot_name_a_path(setting):
    write("own.csv", SEVERITY)
    assert "names a path" in question(post(files={"r.csv": SEVERITY, "s.toml": f'files = ["r.csv"]\n{setting}'}))


def test_no_request_reads_a_file_on_this_computer():
    write("own.csv", SEVERITY)
    assert "Add the ratings too" in question(post(files={"s.toml": 'files = ["own.csv"]'}))
    assert "offers the weights" in question(post(**{"item:weights:rating": "own.csv"}))
    assert "84 of 120" in post(weights="own.csv", templates="nowhere", into="own.csv").text
    client = create_app(8765).test_client()
    assert [
        client.get(f"/example/{name}", base_url=ADDRESS).status_code for name in ("severity.csv", "simulate.py")
    ] == [200, 404]


def test_an_upload_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr(limits, "UPLOAD_BYTES", 2**20)
    for size in (2**20 + 1, 3 * 2**20):
        response = post(files={"r.csv": "x" * size})
        assert (response.status_code, "1 MiB" in response.text) == (413, True)


def test_an_upload_never_touches_the_disk(monkeypatch):
    monkeypatch.setattr("werkzeug.formparser.SpooledTemporaryFile", None)
    assert (
        "of 60,000 cases"
        in post(files={"r.csv": "r1,r2\n" + "present,present\nabsent,present\nabsent,absent\n" * 20_000}).text
    )


def test_users_text_stays_text():
    label = "<img src=x onerror=alert(1)>"
    response = post(files={"<b>.csv": f"<u>r1,r2\n{label},{label}\nb,b\nb,{label}\n"}, case_noun='"><script>')
    page = lxml.html.fromstring(response.text)
    assert not page.xpath("//img | //script | //u")
    assert label in page.get_element_by_id("result").text_content()
    assert "default-src 'self'" in response.headers["Content-Security-Policy"]


def test_the_study_file_reproduces_the_page():
    fields = {
        "rated": "pain",
        "item:levels:rating": ["severe", "moderate", "mild", "none"],
        "item:weights:rating": "quadratic",
    }
    write("r.csv", SEVERITY)
    write("study.toml", post("/download/toml", **fields).text)
    assert agreeport.report("study.toml").render("md") == post("/download/md", **fields).data.decode()


def test_unticking_every_rater_is_a_question():
    assert "No rater is ticked" in question(post(raters=[]))


def test_a_half_typed_value_is_asked_about_and_keeps_the_form():
    response = post(confidence="0.")
    assert "takes a number" in question(response)
    assert "item:levels:rating" in response.text
    assert post("/download/docx", confidence="0.").status_code == 422
