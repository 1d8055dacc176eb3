import os
import subprocess

from subsplit.cli import main


def test_the_server_is_told_the_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("SUBSPLIT_DATA", "")
    monkeypatch.setattr(os, "execv", lambda program, command: None)
    monkeypatch.setattr(subprocess, "call", lambda command: 0)
    monkeypatch.chdir(tmp_path)
    (tmp_path / "course").mkdir()
    assert main(["--data", "course"]) == 0
    assert os.environ["SUBSPLIT_DATA"] == str(tmp_path / "course")


def test_a_file_is_no_folder(capsys):
    assert main(["--data", __file__]) == 2
    assert "--data needs a folder" in capsys.readouterr().err
