"""Prints what the installed isogauss stores and offers, as JSON. A release's record is kept."""

import base64
import inspect
import json
import pickle
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np

import isogauss
from isogauss import Codec, DiscreteGaussian, PerCallGaussian, SigningKey, VerifyingKey

FORMATS = ["text", "i32", "i64", "npy"]
SAMPLE = "sample --sigma 3.2 --method cdt --seed 1 -n 300"
VALUES = [0, 1, -1, 7, -40, 215, 2**40, -(2**127), 2**127 - 1]


def command(arguments: str, data: bytes = b"") -> subprocess.CompletedProcess[bytes]:
    return subprocess.run(["isogauss", *arguments.split()], input=data, capture_output=True)


def text(data: bytes) -> str:
    return base64.b64encode(data).decode()


def behaviour(item: Any, named: bool) -> Any:
    """What an unpickled object must still do. Only a named method keeps its stream."""
    if isinstance(item, Codec):
        return text(item.encode_vartime(VALUES))
    if isinstance(item, VerifyingKey):
        return [item.scheme, text(item.to_bytes())]
    facts = item.certificate.to_dict()
    if isinstance(item, PerCallGaussian):
        samples = item.sampler(seed=1).sample(np.arange(12) / 7, facts["sigma_max"])
        return [facts["sigma_min"], facts["precision"], samples.tolist()]
    law = [facts["sigma"], facts["center"], facts["precision"]]
    if not named:
        return law
    return [*law, item.method, facts.get("factor"), item.sampler(seed=1).sample(12).tolist()]


def pickles() -> Iterator[dict[str, Any]]:
    automatic = [
        DiscreteGaussian(sigma=3.2),
        DiscreteGaussian(variance=Fraction(50, 3), center=Decimal("-0.5"), max_table_bytes=9000),
    ]
    items = [
        *automatic,
        DiscreteGaussian(sigma=2**80, center=-7, method="convolution", backend="portable"),
        DiscreteGaussian(s="2^9.5", precision=64, method="ziggurat-vartime", factor=3),
        DiscreteGaussian(sigma=99, method="ziggurat-two-path", rectangles=8, masked_scan=True),
        DiscreteGaussian(sigma=215, precision=64, method="shuffled", rounds=3),
        *(DiscreteGaussian(sigma=3.2, precision=40, method=name) for name in isogauss.METHODS),
        PerCallGaussian(1.5, 2.25, precision=45),
        Codec(sigma=215),
        Codec(s="8", center=Fraction(1, 3)),
        *(SigningKey.generate(name).verifying_key() for name in ["falcon-512", "blzzrd-1"]),
    ]
    for index, item in enumerate(items):
        # The oldest protocol is text, and the newest is framed.
        stored = pickle.dumps(item, protocol=5 * (index % 2))
        named = item not in automatic
        yield {"pickle": text(stored), "named": named, "behaviour": behaviour(item, named)}


def encodings() -> Iterator[dict[str, Any]]:
    laws: list[dict[str, Any]] = [
        {"sigma": "0.3", "center": "0.4"},
        {"sigma": "3.2"},
        {"variance": "46225"},
        {"s": "2^20", "center": "-1000"},
        {"sigma": "2^80"},
    ]
    for law in laws:
        values = DiscreteGaussian(**law).sampler(seed=1).sample(40).tolist() + VALUES
        yield {"law": law, "values": values, "bytes": text(Codec(**law).encode_vartime(values))}


def flags() -> Iterator[str]:
    """Each flag of each command, with each value that its help lists."""
    commands = re.findall(r"^  (?!help)([a-z]+) ", command("-h").stdout.decode(), re.M)
    for name in commands:
        for line in command(f"{name} -h").stdout.decode().splitlines():
            if found := re.match(r" +(?:(-\w), )?(--[\w-]+)( <)?", line):
                listed = re.search(r"possible values: ([^]]+)", line)
                values = listed[1].split(", ") if listed else ["8" if found[3] else ""]
                if found[2] == "--backend":
                    # A processor refuses those that it lacks.
                    values = ["auto", "portable"]
                for flag in filter(None, found.groups()[:2]):
                    yield from (f"{name} {flag} {value}".strip() for value in values)


def keys(path: str, value: Any) -> Iterator[str]:
    kinds = {bool: "boolean", int: "number", float: "number", str: "string"}
    if isinstance(value, dict):
        for key, inner in value.items():
            yield from keys(f"{path}.{key}", inner)
    elif isinstance(value, list):
        for inner in value:
            yield from keys(f"{path}[]", inner)
    else:
        yield path
        if value is not None:
            yield f"{path} is a {kinds[type(value)]}"


def json_keys(methods: list[str]) -> Iterator[str]:
    for method in methods:
        done = command(f"certify --sigma 3.2 --precision 40 --method {method} --json")
        yield from keys(f"certify {method}: ", json.loads(done.stdout))
    samples = command("sample --sigma 3.2 --method cdt --seed 1 -n 5000").stdout
    for name, arguments in {
        "certify wide": "certify --sigma 2^40 --method convolution",
        "certify draws": "certify --sigma 3.2 --method cdt --draws 2^64 --renyi 2",
        "bench": "bench --sigma 3.2 --method cdt --backend portable",
        "check pass": "check --sigma 3.2",
        "check fail": "check --s 3.2",
    }.items():
        yield from keys(f"{name}: ", json.loads(command(f"{arguments} --json", samples).stdout))
    yield from keys("per call: ", PerCallGaussian(2, 3).certificate.to_dict())


def parameters(name: str, function: Any) -> Iterator[str]:
    listed = list(inspect.signature(function).parameters.values())
    yield f"{name} requires {[each.name for each in listed if each.default is each.empty]}"
    for place, each in enumerate(listed):
        if each.kind <= each.POSITIONAL_OR_KEYWORD:
            yield f"{name} takes {each.name} in place {place}"
        if each.kind in (each.POSITIONAL_OR_KEYWORD, each.KEYWORD_ONLY):
            yield f"{name} takes {each.name} by name"
        if each.default not in (each.empty, None):
            yield f"{name} defaults {each.name} to {each.default!r}"


def python_names() -> Iterator[str]:
    law, per_call = DiscreteGaussian(sigma=3.2, method="cdt"), PerCallGaussian(2, 3)
    key = SigningKey.generate("falcon-512")
    made = [law, per_call, Codec(sigma=3)]
    given = [law.sampler(), per_call.sampler(), law.certificate, per_call.certificate]
    yield from (f"isogauss.{name}" for name in isogauss.__all__)
    yield from (f"METHODS has {name}" for name in isogauss.METHODS)
    yield from (f"SCHEMES has {name}" for name in isogauss.SCHEMES)
    yield from (f"BadSignature is a {base.__name__}" for base in isogauss.BadSignature.__mro__)
    for name in ["check", "DiscreteGaussian", "PerCallGaussian", "Codec"]:
        yield from parameters(name, getattr(isogauss, name))
    for item in [*made, *given, key, key.verifying_key(), isogauss.check([0], sigma=3)]:
        # A certificate may serve its figures without listing them.
        for name in {*dir(item), *getattr(item, "to_dict", dict)()}:
            if name[0] != "_" and hasattr(item, name):
                path, member = f"{type(item).__name__}.{name}", getattr(item, name)
                yield from parameters(path, member) if callable(member) else [path]


def declarations() -> Iterator[str]:
    """The functions and ports of generated code."""
    law = DiscreteGaussian(sigma=3.2, precision=40, method="cdt")
    for language, file, pattern in [
        ("c", "gaussian.h", r"^(?:void|int|typedef) .*;|^#define GAUSSIAN_\w+|^} \w+;"),
        ("rust", "gaussian.rs", r"^ *pub [^={]*"),
        ("verilog", "gaussian.v", r"^ +(?:input|output) [^,\n]*"),
    ]:
        for found in re.findall(pattern, law.generate(language)[file], re.M):
            yield f"{file}: " + " ".join(found.replace("mut out", "out").split())


def interface(methods: list[str]) -> set[str]:
    """Facts that a later release may add to, but must keep."""
    return {*json_keys(methods), *python_names(), *declarations()}


def sample_file(format_name: str) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        command(f"{SAMPLE} --format {format_name} -o {folder}/samples").check_returncode()
        return Path(folder, "samples").read_bytes()


def main() -> None:
    sections: dict[str, list[Any]] = {
        "methods": list(isogauss.METHODS),
        "pickles": list(pickles()),
        "encodings": list(encodings()),
        "sample_files": [[name, text(sample_file(name))] for name in FORMATS],
        "flags": list(flags()),
        "interface": sorted(interface(list(isogauss.METHODS))),
    }
    lines = [
        f'"{name}": [\n' + ",\n".join(map(json.dumps, rows)) + "\n]"
        for name, rows in sections.items()
    ]
    sys.stdout.write("{\n" + ",\n".join(lines) + "\n}\n")


if __name__ == "__main__":
    main()
