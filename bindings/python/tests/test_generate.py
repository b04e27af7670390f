import pytest

from isogauss import DiscreteGaussian


@pytest.mark.parametrize("lang", ["c", "rust", "verilog"])
def test_the_files_are_the_commands(lang, command, tmp_path):
    command("generate", "--sigma", 2, "--precision", 32, "--lang", lang, "-o", tmp_path / "a")
    files = DiscreteGaussian(sigma=2, precision=32).generate(lang, output=tmp_path / "b")
    for folder in "ab":
        assert files == {path.name: path.read_text() for path in (tmp_path / folder).iterdir()}


def test_a_bad_name_and_a_foreign_file_are_refused(tmp_path):
    gaussian = DiscreteGaussian(sigma=2)
    with pytest.raises(ValueError, match="name"):
        gaussian.generate("c", "x; system()")
    (tmp_path / "noise.h").write_text("mine")
    with pytest.raises(FileExistsError):
        gaussian.generate("c", "noise", output=tmp_path)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]
