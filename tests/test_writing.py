import os

import pytest

from subsplit import DataError
from subsplit.writing import write_file


@pytest.mark.skipif(os.name != "posix", reason="modes and links")
@pytest.mark.parametrize("mode", [0o600, 0o664])
def test_a_link_is_followed_and_the_permissions_stay(tmp_path, mode):
    (path := tmp_path / "file").write_bytes(b"older")
    path.chmod(mode)
    (link := tmp_path / "link").symlink_to(path)
    write_file(link, b"newer")
    assert (link.is_symlink(), path.read_bytes()) == (True, b"newer")
    assert path.stat().st_mode & 0o777 == mode


def test_a_failure_leaves_the_older_file_and_no_draft(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    (path := tmp_path / "file").write_bytes(b"older")
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(DataError, match="No space left"):
        write_file(path, b"newer")
    assert [each.read_bytes() for each in tmp_path.iterdir()] == [b"older"]
