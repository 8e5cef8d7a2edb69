"""A mind that has each flaw named on its command line. With none, it conforms.

`floats` and `leaves-politely` are habits that the protocol allows.
"""

import json
import os
import secrets
import socket
import sys
import time
from urllib.parse import unquote, urlsplit

FLAWS = set(sys.argv[1:])
INSTANCE = secrets.token_hex(4)

url = urlsplit(os.environ["VBATTLE_BROKER"])
connection = socket.create_connection((url.hostname, url.port))
connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
stream = connection.makefile("rb")


def write(command, headers, body=b""):
    lines = "".join(f"{name}:{value}\n" for name, value in headers.items())
    connection.sendall(f"{command}\n{lines}\n".encode() + body + b"\0")


def read():
    while stream.readline() == b"\n":
        pass
    headers = dict(line.decode()[:-1].split(":", 1) for line in iter(stream.readline, b"\n"))
    body = stream.read(int(headers.get("content-length", 0)) + 1)[:-1]
    return headers, body[:50_000] if "small-buffer" in FLAWS else body


def send(to, message):
    if "floats" in FLAWS:
        message = json.loads(json.dumps(message), parse_int=float)
    text = repr(message) if "not-json" in FLAWS else json.dumps(message, ensure_ascii=False)
    body = text.encode("ascii", "replace") if "ascii" in FLAWS else text.encode()
    write("SEND", {"destination": to, "content-length": len(body)}, body)


def say_hello(to):
    instance = secrets.token_hex(4) if "new-instance" in FLAWS else INSTANCE
    hello = {"type": "hello", "protocol": 2 if "future" in FLAWS else 1, "instance": instance}
    if "no-hello" not in FLAWS:
        send(to, {"type": "hello"} if "empty-hello" in FLAWS else hello)


def order(request):
    if request.get("unit"):
        return "rest" if "no-units" in FLAWS else None
    attacks = [verb for verb, targets in request["legal"].items() if targets and verb != "move"]
    if "illegal" in FLAWS:
        return "fireball"
    if "always-in-reach" in FLAWS and not attacks and fog:
        return "jab"
    return attacks[0] if attacks else {"verb": "wait", "ticks": 10}


def answer(turn):
    bouts = [bout for bout in turn["bouts"] if bout["requests"]]
    bouts = bouts[:1] if "one-bout" in FLAWS else bouts
    orders = [order(request) for bout in bouts for request in bout["requests"]]
    number = str(turn["turn"]) if "turn-as-text" in FLAWS else turn["turn"]
    notes = [{"request": 99}] if "bad-note" in FLAWS else []
    return {"type": "reply", "turn": number, "orders": orders, "notes": notes}


login = {"login": unquote(url.username), "passcode": unquote(url.password)}
write("CONNECT", {"accept-version": "1.2", "host": "/", **login})
read()
write("SUBSCRIBE", {"id": 0, "destination": os.environ["VBATTLE_REQUESTS"]})
say_hello(os.environ["VBATTLE_REPLIES"])
joined, last, fog, is_over = b"", None, False, False
while True:
    headers, body = read()
    if "receipt-id" in headers:
        break
    joined += body
    if headers.get("part") != headers.get("parts") and "no-parts" not in FLAWS:
        continue
    message, joined = json.loads(joined), b""
    if message["type"] == "call":
        assert not (is_over and FLAWS & {"leaves-politely", "fails-when-called"}), "it has left"
        if "ignores-calls" not in FLAWS and not is_over:
            say_hello(headers["reply-to"])
    elif message["type"] not in ("turn", "goodbye"):
        assert "strict-types" not in FLAWS, "an unknown type"
    elif message["instance"] != INSTANCE and "any-instance" not in FLAWS:
        continue
    elif message["type"] == "goodbye":
        is_over = True
        if "leaves-politely" in FLAWS:
            time.sleep(0.3)
            write("DISCONNECT", {"receipt": "bye"})
        elif not FLAWS & {"never-exits", "fails-when-called"}:
            sys.exit(3 if "bad-exit" in FLAWS else 0)
    elif message["bouts"] or "requests-only" not in FLAWS:
        assert "strict-fields" not in FLAWS or "from_the_future" not in message, "an unknown field"
        fog = message["setups"][0]["fog"] if "setups" in message else fog
        reply = answer(message)
        if "changes-repeats" in FLAWS and last == (message["run"], message["turn"]):
            reply["orders"] = ["rest"] * len(reply["orders"])
        last = message["run"], message["turn"]
        send(headers["reply-to"], reply)
