"""Reads cargo's JSON.

crates.py externs    rustc's options for the libraries of a build
crates.py features   each public crate's features, and the others that each turns on
"""

import json
import re
import sys
from collections.abc import Iterator

PUBLIC = re.compile(r"isogauss(-(core|sign|check|codegen|cli))?")


def externs() -> Iterator[str]:
    libraries = {}
    for message in map(json.loads, sys.stdin):
        for file in message.get("filenames", []):
            name = message["target"]["name"]
            if name in ("rand", "rand_core"):
                name += "_" + "_".join(message["package_id"].split("@")[-1].split(".")[:2])
            wanted = re.match("isogauss|rand|serde_json$|tempfile$|zeroize$", name)
            if wanted and file.endswith(".rlib"):
                libraries[name] = file
    return (f"--extern={name}={file}" for name, file in libraries.items())


def features() -> Iterator[str]:
    for package in json.load(sys.stdin)["packages"]:
        if PUBLIC.fullmatch(package["name"]):
            for feature, implied in package["features"].items():
                if feature != "audit":
                    yield f"{package['name']} has {feature}"
                for other in set(implied) & set(package["features"]):
                    yield f"{package['name']}'s {feature} turns on {other}"


if __name__ == "__main__":
    print(*{"externs": externs, "features": features}[sys.argv[1]](), sep="\n")
