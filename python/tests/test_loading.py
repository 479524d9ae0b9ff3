"""Specs from names, addresses and files."""

import json
from importlib.metadata import distribution, version
from importlib.resources import files

import pytest

import puzzlec
from puzzlec import Spec, SpecError, SpecWarning, load


def test_the_package_is_typed_and_has_its_version():
    assert files("puzzlec").joinpath("py.typed").is_file()
    assert puzzlec.__version__ == version("puzzlec")


def test_a_bundled_spec_loads_by_name():
    sudoku = load("sudoku")
    assert puzzlec.examples()["sudoku"] == sudoku.title == "Sudoku"
    assert sudoku.params == {"box": "3", "box_width": "box"}
    assert repr(sudoku) == "<Spec 'Sudoku'>"
    with pytest.raises(SpecError, match="did you mean `sudoku`"):
        load("sudokku")


def test_an_address_loads_and_is_written_again():
    address = "https://puzz.link/p?nurikabe/3/3/2m2"
    assert load(address).export("link") == address + "\n"
    with pytest.raises(SpecError, match="nurikabbe"):
        load("https://puzz.link/p?nurikabbe/3/3/2m2")


def test_a_variant_sudoku_goes_through_its_addresses():
    cage = {"cells": ["R1C1", "R1C2"], "value": "3"}
    spec = load(json.dumps({"size": 4, "grid": [[{}] * 4] * 4, "killercage": [cage]}))
    with pytest.warns(SpecWarning, match="the puzzle has several"):
        addresses = [spec.export("fpuzzles"), spec.export("link")]
    assert [same.count() for same in [spec, *map(load, addresses)]] == [48] * 3


def test_a_file_opens_those_under_its_folder(tmp_path):
    (tmp_path / "parts").mkdir()
    (tmp_path / "parts/size.puz").write_text('use "../base.puz"\nlet n = base + 1')
    (tmp_path / "base.puz").write_bytes(b"\xef\xbb\xbflet base = 4\r\n")
    (path := tmp_path / "mine.puz").write_text('use "parts/size.puz"\nparam least = 1\nvar x in least..n')
    assert (load(path).count(), load(str(path), least=4).count()) == (5, 2)


@pytest.mark.parametrize("path", ["../outside.txt", "../missing.txt", "link.txt", "{folder}/outside.txt"])
def test_a_file_opens_nothing_outside_its_folder(tmp_path, path):
    (tmp_path / "outside.txt").write_text("text")
    (folder := tmp_path / "own").mkdir()
    (folder / "link.txt").symlink_to(tmp_path / "outside.txt")
    (folder / "mine.puz").write_text('param path = ""')
    with pytest.raises(SpecError, match="outside the spec's folder"):
        load(folder / "mine.puz", path=path.format(folder=tmp_path)).eval("read(path)")


def test_a_text_opens_no_file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "words.txt").write_text("text")
    with pytest.raises(SpecError, match=r"words\.txt"):
        Spec("").eval('read("words.txt")')


def test_a_file_that_cannot_be_read_is_named(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"missing\.puz"):
        load(tmp_path / "missing.puz")
    (tmp_path / "latin.puz").write_bytes(b"# caf\xe9")
    with pytest.raises(OSError, match="not UTF-8"):
        load(tmp_path / "latin.puz")


def test_the_wheel_has_the_notices_of_what_it_is_built_from():
    assert "2020 Wordnik" in distribution("puzzlec").read_text("licenses/NOTICES.txt")
