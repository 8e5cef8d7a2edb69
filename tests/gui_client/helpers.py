"""Helpers that drive the viewer: its server over HTTP, and its page in a browser."""

import gzip
import http.client
import json
import re
from contextlib import closing

MARKUP = "<img src=x onerror=alert(1)>"


def get(port, path, token=None, method="GET", **headers):
    """Request a path on loopback. The response has a `body`, and a `text` with any gzip undone."""
    with closing(http.client.HTTPConnection("127.0.0.1", port, timeout=30)) as connection:
        headers |= {"Authorization": f"Bearer {token}"} if token else {}
        connection.request(method, path, headers=headers)
        response = connection.getresponse()
        response.body = response.read()
    is_zipped = response.body.startswith(b"\x1f\x8b")
    content = gzip.decompress(response.body) if is_zipped else response.body
    response.text = content.decode(errors="replace")
    return response


def button(page, name):
    """The button whose name starts with `name`."""
    return page.get_by_role("button", name=re.compile(f"^{name}"))


def looks(part):
    """The colour and outline of the emblem beside each name in a part of a page, by name."""
    tags = part.locator(".name-tag")
    tags.first.wait_for()
    pairs = "tags => tags.map(tag => [tag.textContent, tag.querySelector('svg').innerHTML])"
    return dict(tags.evaluate_all(pairs))


def reports_to(page):
    """Everything that the server's WebSockets send to the page from now on."""
    reports = []
    page.on("websocket", lambda s: s.on("framereceived", lambda t: reports.append(json.loads(t))))
    return reports
