import shutil

import pytest

from tests.support.files import SAMPLES


@pytest.fixture(autouse=True)
def among_samples(tmp_path, monkeypatch):
    """Each test runs in a folder of its own that holds a copy of the samples."""
    shutil.copytree(SAMPLES, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)
