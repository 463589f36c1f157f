import errno

import pytest

from layla_ref.errors import InputError
from layla_ref.formats.atomic import replacing


def write(file, during=lambda part: None, **options):
    with replacing(file, **options) as part:
        part.write_text("new")
        during(part)


def fill_the_disk(part):
    raise OSError(errno.ENOSPC, "No space left on device")


def test_a_failed_write_names_its_file_and_keeps_the_old_one(tmp_path):
    file = tmp_path / "results.json"
    file.write_text("old")
    with pytest.raises(OSError, match=r"No space left on device: .*results\.json") as caught:
        write(file, fill_the_disk)
    assert (caught.value.errno, caught.value.filename) == (errno.ENOSPC, str(file))
    assert [each.read_text() for each in tmp_path.iterdir()] == ["old"]


def test_an_error_names_the_file_and_not_its_temporary_name(tmp_path):
    (tmp_path / "taken").mkdir()
    with pytest.raises(OSError, match="taken") as caught:
        write(tmp_path / "taken")
    assert "layla-part" not in str(caught.value)


def test_an_error_about_another_file_keeps_that_name(tmp_path):
    with pytest.raises(FileNotFoundError, match="font"):
        write(tmp_path / "plot.png", lambda part: (tmp_path / "font").read_text())


def test_a_file_that_may_not_be_replaced_stays_even_if_it_appears_during_the_write(tmp_path):
    file = tmp_path / "plot.png"
    for during in (lambda part: file.write_text("mine"), lambda part: None):
        with pytest.raises(InputError, match=r"plot\.png exists"):
            write(file, during, overwrite=False)
        assert [each.read_text() for each in tmp_path.iterdir()] == ["mine"]
    write(file)
    assert file.read_text() == "new"
