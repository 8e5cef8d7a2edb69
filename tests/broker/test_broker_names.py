"""The names of destinations, and the URLs of brokers."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from vbattle_broker.destinations import Destinations, escape_name
from vbattle_broker.transport import BrokerAddress, connect
from vbattle_broker.transport.interface import check_sendable
from vbattle_schemas.errors import InputError


@settings(derandomize=True, database=None, deadline=None)
@given(st.sets(st.text(), max_size=10))
def test_any_name_is_escaped_safely_and_uniquely(names):
    names |= {"", "_", "a,b", "a_2cb", "a.b", "Peña", "peña", "*", "ñ" * 300, "ñ" * 301}
    assert len({escape_name(name) for name in names}) == len(names)
    for name in names:
        assert not set(escape_name(name)) & set(".*")
        check_sendable(Destinations("p" * 40).live(name, name))


def test_names_stay_readable():
    assert Destinations().requests("alice") == "/queue/vbattle.requests.alice"
    assert Destinations().replies("Peña") == "/queue/vbattle.replies.Pe_c3_b1a"


def test_a_url_gives_its_parts_and_shows_no_password():
    address = BrokerAddress.parse("stomp+ssl://al%40x:s%2Fecret@[::1]/class?prefix=lab&ca=/a+b.pem")
    assert (address.user, address.password, address.vhost) == ("al@x", "s/ecret", "class")
    assert (address.destinations.prefix, address.ca_file) == ("lab", "/a+b.pem")
    assert str(address) == "stomp+ssl://[::1]:61614"
    assert "ecret" not in repr(address)


@pytest.mark.parametrize(
    ("url", "cause"),
    [
        ("http://u:secret@127.0.0.1", "must begin with"),
        ("stomp://u:secret/x@127.0.0.1", "bad host or port"),
        ("stomp://u:secret@", "bad host or port"),
        ("stomp://u:secret%0A@127.0.0.1", "control character"),
        ("stomp://u:secret@127.0.0.1?prefx=a", "only the parameters"),
        ("stomp://u:secret@127.0.0.1?prefix=a.b", "prefix cannot be"),
        ("stomp://u:secret@127.0.0.1?heartbeat=soon", "heartbeat"),
        ("stomp://u:secret@127.0.0.1?ca=a.pem", "must begin stomp"),
    ],
)
def test_a_bad_url_names_the_cause_and_not_the_password(url, cause):
    with pytest.raises(InputError, match=cause) as caught:
        BrokerAddress.parse(url)
    assert "secret" not in str(caught.value)


def test_a_missing_ca_file_is_named(tmp_path):
    with pytest.raises(InputError, match=r"none\.pem"):
        connect(f"stomp+ssl://127.0.0.1:1?ca={tmp_path / 'none.pem'}")
