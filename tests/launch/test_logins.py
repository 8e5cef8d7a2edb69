"""The passwords and files that `vbattle logins` writes for the Compose stack."""

import re
import shutil

import pytest

from vbattle_broker.connection_file import read_connection
from vbattle_launch.logins import write_logins
from vbattle_schemas.errors import InputError


def written(folder, *seats, is_shared=True):
    """The text of each file, by its path in the folder."""
    for seat in seats:
        (folder / "seats" / seat).mkdir(parents=True)
    write_logins(folder, "rabbitmq", 1111, 2222, is_shared=is_shared)
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_text() for path in files}


def passwords_in(*texts):
    return set(re.findall("[0-9a-f]{32}", "".join(texts)))


def test_passwords_differ_between_stacks_and_a_seat_is_given_only_its_own(tmp_path):
    one, other = (written(tmp_path / name, "al", "Zoë B") for name in ("one", "other"))
    assert len(passwords_in(*one.values(), *other.values())) == 8
    (password,) = passwords_in(one["seats/al/connection.env"], one["seats/al/host.env"])
    holders = {name.rpartition("/")[0] for name, text in one.items() if password in text}
    assert holders == {"seats/al", "broker", "kept"}
    assert read_connection(tmp_path / "one/seats/al/host.env") == {
        "VBATTLE_BROKER": f"stomp://al:{password}@127.0.0.1:1111",
        "VBATTLE_REQUESTS": "/amq/queue/vbattle.requests.al",
        "VBATTLE_REPLIES": "/topic/vbattle.replies.al",
    }


def test_passwords_last_until_their_seat_is_removed(tmp_path):
    first = written(tmp_path, "al", "bo")
    assert written(tmp_path) == first
    shutil.rmtree(tmp_path / "seats/bo")
    later = written(tmp_path, "cy")
    lost = passwords_in(*first.values()) - passwords_in(*later.values())
    assert lost == passwords_in(first["seats/bo/host.env"])


@pytest.mark.parametrize(("is_shared", "mode"), [(True, 0o644), (False, 0o600)])
def test_others_may_read_only_what_is_shared(tmp_path, is_shared, mode):
    for name in written(tmp_path, "al", is_shared=is_shared):
        wanted = 0o600 if name.startswith("kept/") else mode
        assert (tmp_path / name).stat().st_mode & 0o777 == wanted, name


def test_bad_input_is_named_and_changes_no_password(tmp_path):
    with pytest.raises(InputError, match="rabbitmq or activemq"):
        write_logins(tmp_path, "kafka", 1, 2, is_shared=False)
    (tmp_path / "kept").mkdir()
    (tmp_path / "kept/seats.json").write_text(broken := '{"al": [1]}')
    with pytest.raises(InputError, match=r"seats\.json"):
        written(tmp_path, "al")
    assert (tmp_path / "kept/seats.json").read_text() == broken
