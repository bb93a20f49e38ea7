"""`llm`, against a stand-in for an OpenAI-compatible server."""

import json
import os
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
from helpers import cli, files_of, write

from kgbuilder import MetaphorKGError, Project, detect

TEXT = "😀 老公出軌了"


def saying(*words):
    items = [
        {"text": word, "source": "journey", "target": "BETRAYAL", "stage": "Deterioration"}
        for word in words
    ]
    return f"<think>{{}}</think>```json\n{json.dumps({'metaphors': items})}\n```"


@pytest.fixture
def server(tmp_path, monkeypatch):
    """It gives its `replies` in turn, and then the candidates. A number is an HTTP status."""
    monkeypatch.setenv("METAPHORKG_CACHE", str(tmp_path / "cache"))

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            own.asked.append((self.path, self.headers["Authorization"], body))
            question = json.loads(body["messages"][1]["content"])
            reply = own.replies.pop(0) if own.replies else saying(*question.get("candidates", ()))
            self.send_response(reply if isinstance(reply, int) else 200)
            self.send_header("Location", "/elsewhere")
            self.end_headers()
            answer = {"choices": [{"message": {"content": reply}}]}
            self.wfile.write(
                json.dumps(answer if isinstance(reply, str) else dict(self.headers)).encode()
            )

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as own:
        own.asked, own.replies = [], []
        own.options = {"endpoint": f"http://127.0.0.1:{own.server_port}/v1", "llm_model": "small"}
        threading.Thread(target=own.serve_forever, args=[0.01]).start()
        yield own
        own.shutdown()


def test_spans_are_checked_and_bad_answers_are_asked_again(server):
    server.replies = [503, "Sure!", saying("出轨", "外遇"), saying("出轨")]
    (metaphor,) = detect(TEXT, model="llm", **server.options)[0]["metaphors"]
    assert [metaphor[name] for name in ("start", "text", "source", "stages")] == [
        4,
        "出軌",
        "JOURNEY",
        ["Deterioration"],
    ]
    path, key, body = server.asked[-1]
    assert (path, key) == ("/v1/chat/completions", None) and "外遇" in body["messages"][-1][
        "content"
    ]


def test_an_answer_that_stays_bad_is_counted(server):
    server.replies = ["no"] * 3
    with pytest.warns(UserWarning, match="for 1 sentence"):
        assert detect(TEXT, model="llm", **server.options)[0]["metaphors"] == []


def test_a_run_resumes_and_the_key_is_never_kept_or_shown(server, tmp_path):
    server.replies = [saying("出軌"), 401]
    command = [
        "detect",
        write(tmp_path / "a.txt", f"{TEXT}\n\nwe drifted apart"),
        "--model",
        "llm",
        "-f",
        "jsonl",
    ]
    named = {
        "METAPHORKG_LLM_URL": server.options["endpoint"],
        "METAPHORKG_LLM_MODEL": "small",
        "METAPHORKG_LLM_KEY": "hush",
    }
    failed = cli(*command, env=os.environ | named)
    assert "answered 401" in failed.stderr and "hush" not in failed.stderr
    assert len(cli(*command, env=os.environ | named).stdout.splitlines()) == 3
    assert [key for _, key, _ in server.asked] == ["Bearer hush"] * 3
    assert not any(b"hush" in content for content in files_of(tmp_path / "cache").values())


def test_text_goes_nowhere_but_to_the_named_endpoint(server, monkeypatch):
    monkeypatch.setenv("http_proxy", server.options["endpoint"])
    monkeypatch.setenv("no_proxy", "")
    server.replies = [307]
    with pytest.raises(MetaphorKGError, match="answered 307"):
        detect(TEXT, model="llm", **server.options)
    assert [path for path, *_ in server.asked] == ["/v1/chat/completions"]
    with pytest.raises(MetaphorKGError, match="needs an endpoint"):
        detect(TEXT, model="llm")


def test_it_is_scored_with_and_without_the_expression_list(server, tmp_path):
    lines = [f"第{n}天冷戰,冷戰,1" for n in range(8)] + [f"第{n}天下雨,下雨,0" for n in range(8)]
    file = write(tmp_path / "a.csv", "\n".join(["text,word,label", *lines]))
    table = Project(tmp_path).evaluate(file, "llm", **server.options).set_index("model")
    assert table["recall"][["llm", "llm without graph"]].tolist() == [1, 0]
