"""What the release stored still opens, and what it offered is still there."""

import json
import os
import pickle
from base64 import b64decode
from pathlib import Path

import pytest
import record
from record import command

from isogauss import BadSignature, Codec, SigningKey, VerifyingKey

RECORD = json.loads(Path(__file__).with_name("record.json").read_text())
KEYS = sorted(Path(os.environ["RELEASED"], "crates/isogauss-sign/tests/stored").iterdir())
MESSAGE = b"What isogauss has signed, isogauss will verify.\n"


@pytest.mark.parametrize("row", RECORD["pickles"])
def test_pickles(row):
    item = pickle.loads(b64decode(row["pickle"]))
    found = record.behaviour(item, row["named"])
    assert found == row["behaviour"]


@pytest.mark.parametrize("row", RECORD["encodings"])
def test_encodings(row):
    codec, data, values = Codec(**row["law"]), b64decode(row["bytes"]), row["values"]
    assert codec.decode_vartime(data, len(values), object).tolist() == values
    assert codec.encode_vartime(values) == data


@pytest.mark.parametrize("folder", KEYS, ids=lambda folder: folder.name)
def test_keys_and_signatures(folder):
    for kind, half in [(SigningKey, "secret"), (VerifyingKey, "public")]:
        pem, raw = (folder / f"{half}.pem").read_text(), (folder / f"{half}.bin").read_bytes()
        for key in [kind.from_pem(pem), kind.from_bytes(folder.name, raw)]:
            assert (key.scheme, key.to_pem(), key.to_bytes()) == (folder.name, pem, raw)
    with pytest.raises(BadSignature):
        key.verify(MESSAGE[1:], (folder / "signature.bin").read_bytes())
    for ending in ["pem", f"bin --scheme {folder.name}"]:
        new = command(f"sign - -o - --key {folder}/secret.{ending}", MESSAGE)
        key.verify(MESSAGE, new.stdout)
        old = f"verify - --signature {folder}/signature.bin --key {folder}/public.{ending}"
        assert command(old, MESSAGE).returncode == 0


@pytest.mark.parametrize(("name", "data"), RECORD["sample_files"], ids=record.FORMATS)
def test_sample_files(name, data):
    assert record.sample_file(name) == b64decode(data)
    stored = command(f"check --sigma 3.2 --json --format {name}", b64decode(data))
    fresh = command("check --sigma 3.2 --json", command(record.SAMPLE).stdout)
    assert json.loads(stored.stdout) == json.loads(fresh.stdout)


def test_flags():
    assert command("sample --no-such-flag --help").returncode == 2
    assert [flag for flag in RECORD["flags"] if command(f"{flag} --help").returncode] == []


def test_interface():
    lost = set(RECORD["interface"]) - record.interface(RECORD["methods"])
    assert not lost, "\n".join(sorted(lost))
