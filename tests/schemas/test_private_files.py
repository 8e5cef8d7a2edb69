"""A private file is rewritten only if something about it is wrong."""

import sys

import pytest

from vbattle_schemas.private_files import update_private

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="Windows has no modes")


@pytest.fixture
def file(tmp_path):
    update_private(tmp_path / "ada.env", "secret")
    return tmp_path / "ada.env"


def test_a_file_that_is_up_to_date_is_left_alone(file):
    before = file.stat()
    update_private(file, "secret")
    assert (file.stat().st_ino, file.stat().st_mtime_ns) == (before.st_ino, before.st_mtime_ns)


def test_other_text_is_replaced(file):
    update_private(file, "renewed")
    assert file.read_text() == "renewed"


def test_a_file_that_others_can_read_is_made_private_again(file):
    file.chmod(0o644)
    update_private(file, "secret")
    assert file.stat().st_mode & 0o777 == 0o600
