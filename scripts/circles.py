"""Fails if files of a Rust crate import each other, directly or round a longer circle.

Usage: circles.py CRATE_ROOT.rs...

A file imports another if a `use` or a path in its code names an item that the other defines.

- A re-export (`pub use`, of any visibility) is no import. Whoever names the item through it imports
  the file that defines the item.
- A child module may use its ancestors' items, as it may their private fields: it is a part of them.
  A parent's use of its child does count, so a circle cannot hide by passing through a child.
- Comments, strings and `#[cfg(test)]` modules do not count.

It reads text and no types, so it does not see method calls, or the items of a glob.
"""

import re
import sys
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

Names = tuple[str, ...]

NOT_CODE = re.compile(r'//.*|r(#*)"[\s\S]*?"\1|"(?:\\[\s\S]|[^"\\])*"|\'(?:\\.|[^\'\\])\'')
# Formatted code closes a module at the start of a line.
INLINE = re.compile(r"^(#\[cfg\(.*\btest\b.*\n)?(?:pub\S* )?mod \w+ \{([\s\S]*?)^\}", re.M)
USE = re.compile(r"(\bpub(?:\([\w: ]+\))? )?\buse ([^;]+);")
PATH = re.compile(r"(?<![\w:])\w+(?:::\w+)+")


def flatten(module: re.Match[str]) -> str:
    """An inline module as a part of its file, unless it holds tests."""
    return "" if module[1] else re.sub(r"(?<!:)\bsuper::", "self::", module[2])


def leaves(tree: str) -> Iterator[tuple[Names, str]]:
    """Each path of a `use` tree, with the name that it binds."""
    prefixes: list[Names] = [()]
    for text, mark in re.findall(r"([^{},]*)([{},])", tree + ","):
        path, _, alias = text.strip().partition(" as ")
        names = prefixes[-1] + tuple(n for n in path.split("::") if n not in ("", "self"))
        if mark == "{":
            prefixes.append(names)
        elif path:
            yield names, alias or names[-1]
        if mark == "}":
            prefixes.pop()


class Module:
    """A file, and the child modules that it declares."""

    def __init__(self, file: Path, folder: Path, parent: "Module | None" = None) -> None:
        self.file, self.parent = file, parent
        self.ancestors: list[Module] = [parent, *parent.ancestors] if parent else []
        code = INLINE.sub(flatten, NOT_CODE.sub("", file.read_text(encoding="utf-8")))
        self.children = {
            name: Module(child, folder / name, self)
            for name in re.findall(r"(?<!#\[cfg\(test\)\]\n)\bmod (\w+);", code)
            for child in (folder / f"{name}.rs", folder / name / "mod.rs")
            if child.exists()
        }
        self.bound: dict[str, Names] = {}
        self.paths = [tuple(path.split("::")) for path in PATH.findall(USE.sub("", code))]
        for public, tree in USE.findall(code):
            for names, name in leaves(tree):
                if names != (name,):
                    self.bound[name] = names
                self.paths += [] if public else [names]

    def home(self, names: Names) -> "Module | None":
        """The module that defines what a path here names, unless it is another crate's."""
        if not names:
            return self
        first, rest = names[0], names[1:]
        if first == "self":
            return self.member(rest)
        if first == "crate":
            return [self, *self.ancestors][-1].member(rest)
        if first == "super":
            return self.parent.member(rest) if self.parent else None
        if first in self.children:
            return self.children[first].member(rest)
        if first in self.bound and self.bound[first][0] != first:
            return self.home(self.bound[first] + rest)
        return None

    def member(self, names: Names) -> "Module | None":
        """As `home`, for a path that has led here."""
        onward = names and (names[0] in ("super", *self.children, *self.bound))
        return self.home(names) if onward else self

    def imports(self) -> Iterator[tuple[Path, list[Path]]]:
        """The files that this one and each of its descendants import."""
        homes = {self.home(names) for names in self.paths} - {self, *self.ancestors}
        yield self.file, sorted(home.file for home in homes if home)
        for child in self.children.values():
            yield from child.imports()


def main() -> int:
    """Reports one circle in each crate that has any."""
    status = 0
    for file in map(Path, sys.argv[1:]):
        try:
            TopologicalSorter(dict(Module(file, file.parent).imports())).prepare()
        except CycleError as error:
            print("error: a circle of imports:", " -> ".join(map(str, reversed(error.args[1]))))
            status = 1
    return status


if __name__ == "__main__":
    sys.exit(main())
