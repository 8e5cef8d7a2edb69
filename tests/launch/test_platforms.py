"""Behaviour that differs on Windows."""

import sys

import pytest

from vbattle_launch import mind_process


@pytest.mark.parametrize(
    ("platform", "line", "words"),
    [
        ("linux", r"run my\ mind.js 'a b' #1", ["run", "my mind.js", "a b", "#1"]),
        ("win32", r'"C:\My Tools\node" minds\a.js', [r"C:\My Tools\node", r"minds\a.js"]),
    ],
)
def test_a_backslash_in_a_command_means_what_it_does_there(monkeypatch, platform, line, words):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", platform)
        split = mind_process.split_command(line)
    assert split == words
