"""An OpenAI-compatible chat endpoint that the user names, with retries and a cache."""

import hashlib
import json
import os
import re
import sqlite3
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import requests
from requests.adapters import HTTPAdapter, Retry

from ontology.errors import MetaphorKGError

KEY = "METAPHORKG_LLM_KEY"
_TIMEOUT = (10, 600)
_ATTEMPTS = 3
_REMEDY = "Check --endpoint, such as http://127.0.0.1:11434/v1, and --llm-model."


@dataclass(frozen=True)
class Endpoint:
    url: str
    model: str

    @classmethod
    def named(cls, url: str | None, model: str | None) -> "Endpoint":
        url, model = (
            url or os.environ.get("METAPHORKG_LLM_URL"),
            model or os.environ.get("METAPHORKG_LLM_MODEL"),
        )
        if not url or not model:
            raise MetaphorKGError("llm needs an endpoint and the name of a model there.", _REMEDY)
        if not re.fullmatch(r"https?://[^\s/@?#]+(/[^\s?#]*)?", url):
            remedy = (
                f"Give one like http://127.0.0.1:11434/v1. A key goes in {KEY}, never in the "
                "address."
            )
            raise MetaphorKGError("--endpoint is no plain web address.", remedy)
        return cls(url.rstrip("/").removesuffix("/chat/completions"), model)


class Chat:
    """Every usable answer is kept in `cache`, so that a run that was stopped goes on from there."""

    def __init__(self, endpoint: Endpoint, cache: Path) -> None:
        self._endpoint, self._cache, self._session = endpoint, cache, requests.Session()
        # Text that is meant for this machine must not go through a proxy.
        self._session.trust_env = urlsplit(endpoint.url).hostname not in (
            "127.0.0.1",
            "localhost",
            "::1",
        )
        retry = Retry(
            4,
            allowed_methods=None,
            status_forcelist=(429, 500, 502, 503, 504),
            backoff_factor=0.5,
            connect=1,
            raise_on_status=False,
        )
        self._session.mount(endpoint.url, HTTPAdapter(max_retries=retry))
        cache.parent.mkdir(parents=True, exist_ok=True)

    def ask(
        self, system: str, user: str, schema: dict[str, Any], check: Any
    ) -> tuple[Any, list[str]]:
        """`check(reply)` gives a result and what is wrong with it.

        The model is told, and tries again.
        """
        messages = [{"role": "system", "content": system}, {"role": "user", "content": user}]
        for _ in range(_ATTEMPTS):
            result, faults = check(reply := self._reply(messages, schema))
            if not faults:
                break
            complaint = f"{' '.join(faults)} Answer again, with the JSON object alone."
            messages += [
                {"role": "assistant", "content": reply},
                {"role": "user", "content": complaint},
            ]
        return result, faults

    def _reply(self, messages: list[dict[str, str]], schema: dict[str, Any]) -> str:
        shape = {"type": "json_schema", "json_schema": {"name": "metaphors", "schema": schema}}
        body = {
            "model": self._endpoint.model,
            "messages": messages,
            "temperature": 0,
            "response_format": shape,
        }
        key = hashlib.sha256(json.dumps([self._endpoint.url, body]).encode()).hexdigest()
        with closing(sqlite3.connect(self._cache, 60, isolation_level=None)) as cache:
            cache.execute("CREATE TABLE IF NOT EXISTS replies (key TEXT PRIMARY KEY, json TEXT)")
            if kept := cache.execute("SELECT json FROM replies WHERE key = ?", [key]).fetchone():
                return str(json.loads(kept[0]))
            reply = self._post(body)
            cache.execute("REPLACE INTO replies VALUES (?, ?)", [key, json.dumps(reply)])
        return reply

    def _post(self, body: dict[str, Any]) -> str:
        url, key = f"{self._endpoint.url}/chat/completions", os.environ.get(KEY, "").strip()

        def sign(request: requests.PreparedRequest) -> requests.PreparedRequest:
            request.headers.update({"Authorization": f"Bearer {key}"} if key else {})
            return request

        try:
            # A redirect would send the text to a host that the user did not name.
            response = self._session.post(
                url, json=body, auth=sign, timeout=_TIMEOUT, allow_redirects=False
            )
        except (requests.RequestException, ValueError) as error:
            cause = f"{url} did not answer ({type(error).__name__}). Answers so far are kept."
            raise MetaphorKGError(cause, _REMEDY) from None
        try:
            return str(response.json()["choices"][0]["message"]["content"] or "")
        except (ValueError, LookupError, TypeError):
            said = " ".join((response.text.replace(key, "…") if key else response.text).split())[
                :200
            ]
            remedy = f"Put its key in {KEY}." if response.status_code in (401, 403) else _REMEDY
            raise MetaphorKGError(
                f"{url} answered {response.status_code}: {said}", remedy
            ) from None
