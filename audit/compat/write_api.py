"""Prints a Rust program that uses every documented item of a release, in every way that it allows.

    write_api.py DOC_FOLDER

DOC_FOLDER holds rustdoc's JSON, in format 57. The compiler then judges whether a later library
breaks a caller, so moving an item or widening a bound passes, as it should.
"""

import json
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Json = Any

CRATES = ["isogauss" + end for end in ["", "_core", "_sign", "_check", "_codegen", "_cli"]]
# No stable program can depend on these.
UNPROMISED = {"Drop", "Freeze", "StructuralPartialEq", "UnsafeUnpin"}
NO_GENERICS: Json = {"params": [], "where_predicates": []}
# The JSON gives the module that defines an item, which may be private.
ELSEWHERE = {
    "Formatter": "core::fmt::Formatter",
    "OsString": "std::ffi::OsString",
    "RefUnwindSafe": "core::panic::RefUnwindSafe",
    "UnwindSafe": "core::panic::UnwindSafe",
}
RENAMED = {"alloc": "std", "signature": "isogauss_sign::signature"}


class Hidden(Exception):
    """An item that the docs hide, and that so may change."""


def only(variant: Json) -> tuple[str, Json]:
    """The name and the content of an enum's variant."""
    return (variant, None) if isinstance(variant, str) else next(iter(variant.items()))


def lend(text: str) -> str:
    """Names each elided lifetime 'this."""
    return re.sub(r"&(?!')", "&'this ", text).replace("'_", "'this")


def names(parameters: list[str]) -> list[str]:
    return [parameter.removeprefix("const ").split(":")[0] for parameter in parameters]


def angled(parts: list[str]) -> str:
    return f"<{', '.join(parts)}>" if parts else ""


class Crate:
    def __init__(self, folder: Path, name: str, exports: dict[tuple[str, ...], str]) -> None:
        self.name, self.exports = name, exports
        self.json = json.loads((folder / f"{name}.json").read_text())
        if self.json["format_version"] != 57:
            sys.exit(f"rustdoc's format is {self.json['format_version']}; use Rust 1.94 or 1.95")
        self.this = "Self"
        self.public = list(self.walk(self.item(self.json["root"]), name))
        for path, target in self.public:
            exports.setdefault(self.definition(target), path)

    def item(self, key: int) -> Json:
        return self.json["index"].get(str(key))

    def items(self, keys: list[int]) -> list[Json]:
        return [item for item in map(self.item, keys) if item]

    def definition(self, key: int) -> tuple[str, ...]:
        return tuple(self.json["paths"][str(key)]["path"])

    def version(self, key: int) -> str:
        """Of the crate that defines an item, as in 0_9. Cargo notes the source beside its build."""
        crate = self.json["external_crates"][str(self.json["paths"][str(key)]["crate_id"])]
        built = Path(crate["path"])
        sources = built.with_name(built.stem.removeprefix("lib") + ".d").read_text()
        return "_".join(re.findall(rf"/{crate['name']}-(\d+)\.(\d+)", sources)[0])

    def walk(self, module: Json, prefix: str) -> Iterator[tuple[str, int]]:
        for item in self.items(module["inner"]["module"]["items"]):
            kind, inner = only(item["inner"])
            if kind == "module":
                yield from self.walk(item, f"{prefix}::{item['name']}")
            elif kind == "use":
                assert not inner["is_glob"], "a glob's names are not listed"
                yield f"{prefix}::{inner['name']}", inner["id"]
            elif kind != "impl":
                yield f"{prefix}::{item['name']}", item["id"]

    def path(self, path: Json) -> str:
        if str(path["id"]) not in self.json["paths"]:
            raise Hidden(path)
        whole = self.definition(path["id"])
        crate, name = whole[0], whole[-1]
        if whole in self.exports:
            text = self.exports[whole]
        elif crate.startswith("isogauss"):
            raise Hidden(whole)
        elif crate in ("rand", "rand_core"):
            text = f"{crate}_{self.version(path['id'])}::{'distr::' * (crate == 'rand')}{name}"
        else:
            modules = whole[1:-1][: crate in ("core", "alloc", "std")]
            text = ELSEWHERE.get(name, "::".join([RENAMED.get(crate, crate), *modules, name]))
        return text + self.arguments(path["args"])

    def arguments(self, arguments: Json) -> str:
        if not arguments:
            return ""
        kind, inner = only(arguments)
        if kind == "parenthesized":
            inputs = ", ".join(map(self.type, inner["inputs"]))
            return f"({inputs}) -> {self.type(inner['output'])}"
        parts = []
        for kind, value in map(only, inner["args"]):
            parts.append(
                self.type(value) if kind == "type" else value["expr"] if kind == "const" else value
            )
        for constraint in inner["constraints"]:
            value = self.type(constraint["binding"]["equality"]["type"])
            parts.append(f"{constraint['name']} = {value}")
        return angled(parts)

    def bounds(self, bounds: list[Json]) -> str:
        parts = []
        for kind, bound in map(only, bounds):
            if kind == "trait_bound":
                parts.append("?" * (bound["modifier"] == "maybe") + self.path(bound["trait"]))
            elif kind == "outlives":
                parts.append(bound)
            else:
                parts.append(f"use<{', '.join(only(captured)[1] for captured in bound)}>")
        return " + ".join(parts)

    def type(self, of: Json) -> str:
        if of is None:
            return "()"
        match only(of):
            case "primitive", name:
                return str(name)
            case "generic", name:
                return self.this if name == "Self" else str(name)
            case "resolved_path", path:
                return self.path(path)
            case "tuple", parts:
                return "(" + "".join(self.type(part) + ", " for part in parts).rstrip() + ")"
            case "slice", element:
                return f"[{self.type(element)}]"
            case "array", array:
                return f"[{self.type(array['type'])}; {array['len']}]"
            case "borrowed_ref", reference:
                lifetime = reference["lifetime"] + " " if reference["lifetime"] else ""
                target = self.type(reference["type"])
                target = f"({target})" if " + " in target else target
                return f"&{lifetime}{'mut ' * reference['is_mutable']}{target}"
            case "impl_trait", bounds:
                return f"impl {self.bounds(bounds)}"
            case "dyn_trait", dynamic:
                parts = [self.path(part["trait"]) for part in dynamic["traits"]]
                return "dyn " + " + ".join(filter(None, [*parts, dynamic["lifetime"]]))
            case "qualified_path", path:
                trait = self.path(path["trait"])
                return f"<{self.type(path['self_type'])} as {trait}>::{path['name']}"
        raise NotImplementedError(of)

    def generics(self, *scopes: Json) -> tuple[list[str], str]:
        """The parameters, and the where clause."""
        lifetimes, others, clauses = [], [], []
        for scope in scopes:
            for parameter in scope["params"]:
                name, (kind, inner) = parameter["name"], only(parameter["kind"])
                if kind == "lifetime":
                    lifetimes.append(name)
                elif kind == "const":
                    others.append(f"const {name}: {self.type(inner['type'])}")
                elif not inner["is_synthetic"]:
                    others.append(f"{name}: {self.bounds(inner['bounds'])}".removesuffix(": "))
            for predicate in scope["where_predicates"]:
                bound = predicate["bound_predicate"]
                clauses.append(f"{self.type(bound['type'])}: {self.bounds(bound['bounds'])}")
        return lifetimes + others, " where " + ", ".join(clauses) if clauses else ""

    def call(self, path: str, function: Json, *outer: Json) -> str:
        parameters, clause = self.generics(*outer, function["generics"])
        own = [name for name in names(self.generics(function["generics"])[0]) if name[0] != "'"]
        inputs = [self.type(of) for _, of in function["sig"]["inputs"]]
        output = self.type(function["sig"]["output"])
        if inputs and function["sig"]["inputs"][0][0] == "self" and inputs[0][0] == "&":
            # The result borrows from `self` alone, whatever else is passed.
            parameters, inputs[0], output = ["'this", *parameters], lend(inputs[0]), lend(output)
        declared = ", ".join(f"a{index}: {of}" for index, of in enumerate(inputs))
        passed = ", ".join(f"a{index}" for index in range(len(inputs)))
        head = f"{'const ' * function['header']['is_const']}fn f{angled(parameters)}({declared})"
        return f"{head} -> {output}{clause} {{ {path}{'::' * bool(own)}{angled(own)}({passed}) }}"

    def implementation(self, block: Json) -> Iterator[str]:
        """Uses each member, or has the compiler prove that the trait is implemented."""
        if block["blanket_impl"] or block["is_negative"]:
            return
        self.this = self.type(block["for"])
        members = [(item["name"], *only(item["inner"])) for item in self.items(block["items"])]
        if block["trait"] is None:
            for name, kind, inner in members:
                if kind == "function":
                    yield self.call(f"<{self.this}>::{name}", inner, block["generics"])
                else:
                    yield f"const _: {self.type(inner['type'])} = <{self.this}>::{name};"
        elif block["trait"]["path"].split("::")[-1] not in UNPROMISED:
            trait = self.path(block["trait"])
            for name, kind, inner in members:
                if kind == "assoc_type":
                    start = trait[:-1] + ", " if trait.endswith(">") else trait + "<"
                    trait = f"{start}{name} = {self.type(inner['type'])}>"
            parameters, clause = self.generics(block["generics"])
            if lend(trait) != trait:
                parameters = ["'this", *parameters]
            declared, passed = angled(parameters), angled(names(parameters))
            yield (
                f"trait Has{declared}: {lend(trait)}{clause} {{}} "
                f"impl{declared} Has{passed} for {self.this}{clause} {{}}"
            )

    def fields(self, keys: list[int | None]) -> list[tuple[str, str]]:
        items = self.items([key for key in keys if key is not None])
        return [(item["name"], self.type(item["inner"]["struct_field"])) for item in items]

    def shape(self, path: str, item: Json, shape: Json) -> Iterator[str]:
        """Reads each field of a struct or a variant, and builds one if callers can."""
        kind, inner = only(shape)
        keys = inner["fields"] if isinstance(inner, dict) else inner or []
        fields = self.fields(keys)
        closed = len(fields) < len(keys) or (
            kind != "tuple" and inner and inner["has_stripped_fields"]
        )
        generics, _ = self.generics(only(item["inner"])[1].get("generics", NO_GENERICS))
        declared, this = angled(generics), self.this + angled(names(generics))
        for name, of in fields:
            pattern = f"{path} {{ {name}: field, .. }}"
            yield (
                f"fn f{declared}(x: &{this}) -> Option<&{of}> "
                f"{{ match x {{ {pattern} => Some(field), _ => None }} }}"
            )
        if not closed and "non_exhaustive" not in item["attrs"]:
            values = ", ".join(f"{name}: todo!()" for name, _ in fields)
            value = f"{path} {{ {values} }}" if fields else path
            yield f"fn f{declared}() -> {this} {{ {value} }}"

    def uses(self, path: str, item: Json) -> Iterator[str]:
        kind, inner = only(item["inner"])
        self.this = path
        if kind == "function":
            yield self.call(path, inner)
        elif kind == "struct":
            yield from self.shape(path, item, inner["kind"])
        elif kind == "enum":
            variants = [(f"{path}::{each['name']}", each) for each in self.items(inner["variants"])]
            for name, variant in variants:
                yield from self.shape(name, variant, variant["inner"]["variant"]["kind"])
            if "non_exhaustive" not in item["attrs"]:
                arms = " | ".join(f"{name} {{ .. }}" for name, _ in variants)
                yield f"fn f(x: {path}) {{ match x {{ {arms} => {{}} }} }}"
        elif kind == "trait":
            yield from self.trait(path, inner)
        else:
            raise NotImplementedError(kind)
        for block in self.items(inner.get("impls", inner.get("implementations", []))):
            try:
                yield from self.implementation(block["inner"]["impl"])
            except Hidden:
                continue

    def trait(self, path: str, trait: Json) -> Iterator[str]:
        """Implements it, unless a hidden supertrait seals it."""
        sealed = False
        for bound in trait["bounds"]:
            try:
                yield f"trait Has: {self.bounds([bound])} {{}} impl<T: {path}> Has for T {{}}"
            except Hidden:
                sealed = True
        if trait["is_dyn_compatible"]:
            yield f"fn f(_: &dyn {path}) {{}}"
        required = []
        for item in self.items(trait["items"]):
            function, self.this = item["inner"]["function"], "Self"
            if not function["has_body"]:
                inputs = ", ".join(f"{a}: {self.type(of)}" for a, of in function["sig"]["inputs"])
                output = self.type(function["sig"]["output"])
                required.append(f"fn {item['name']}({inputs}) -> {output} {{ todo!() }}")
        if not sealed:
            yield f"struct Mine; impl {path} for Mine {{ {' '.join(required)} }}"


def main() -> None:
    exports: dict[tuple[str, ...], str] = {}
    crates = [Crate(Path(sys.argv[1]), name, exports) for name in CRATES]
    lines = []
    for crate in crates:
        for path, key in crate.public:
            item = crate.item(key)
            if item is None or only(item["inner"])[0] == "module":
                lines.append(f"use {path};")
            else:
                lines += [f"use {path};", *crate.uses(path, item)]
    print("// The release's Rust API, as a caller. Printed by write_api.py: never edit it.")
    print("#![allow(warnings)]")
    for line in sorted(set(lines)):
        print(f"const _: () = {{ {line} }};")


if __name__ == "__main__":
    main()
