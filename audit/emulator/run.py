"""Runs an x86-64 Linux program under Bochs, on an emulated Ice Lake.

Usage: scripts/emulate-avx512 PROGRAM [ARGUMENT...]

The output and exit status are the program's; 125 means that the emulator failed. The program has
one thread and no standard input. It can read the files that its arguments name and those under
$ISOGAUSS_VECTORS, and write none.
"""

import os
import re
import shutil
import signal
import struct
import subprocess
import sys
import tempfile
from enum import IntEnum
from pathlib import Path
from typing import BinaryIO

HERE = Path(__file__).resolve().parent
RAM = 1 << 30
IMAGE = 20 << 20  # The address of the image. The program's stack lies below it.
EMULATOR_FAILED = 125

# Debian's Bochs has no display-less mode; `term` draws on a terminal that nobody reads.
CONFIGURATION = f"""
display_library: term, options=hideIPS
cpu: model=corei7_icelake_u, ips=1000000000, reset_on_triple_fault=0
memory: guest={RAM >> 20}, host={RAM >> 20}
romimage: file=rom
optramimage1: file=image, address={IMAGE:#x}
parport1: enabled=1, file=/dev/fd/{{printer}}
pci: enabled=0
speaker: enabled=0
sound: driver=dummy
panic: action=fatal
info: action=ignore
"""

EXCEPTIONS = {
    0: ("division error", signal.SIGFPE),
    6: ("illegal instruction", signal.SIGILL),
    13: ("protection fault", signal.SIGSEGV),
    14: ("page fault", signal.SIGSEGV),
}


class Message(IntEnum):
    """As in kernel.c."""

    STDOUT = 1
    STDERR = 2
    EXIT = 3
    EXCEPTION = 4
    UNKNOWN_CALL = 5
    PROCESS = 6


class EmulatorError(Exception):
    """The program could not be run to its end."""


def warn(text: str) -> None:
    print(f"emulate-avx512: {text}", file=sys.stderr, flush=True)


def build_rom(output: Path) -> None:
    flags = (
        "-O1 -Wall -Wextra -ffreestanding -nostdlib -static -fno-pie -mgeneral-regs-only"
        " -fno-stack-protector -fno-strict-aliasing -fcf-protection=none -Wl,--build-id=none"
    )
    files = ["-T", "rom.ld", "boot.S", "kernel.c", "gather.c", "-o", str(output)]
    command = ["cc", *flags.split(), f"-DRAM={RAM}", f"-DIMAGE={IMAGE}", *files]
    if subprocess.run(command, cwd=HERE).returncode:
        raise EmulatorError("cannot compile the ROM; it needs cc and Linux's x86-64 headers")


def files_for(program: str, arguments: list[str]) -> dict[str, Path]:
    """The host's file behind each path that the program can open, the dynamic loader first."""
    listing = subprocess.run(["ldd", program], capture_output=True, text=True).stdout
    loader = re.search(r"(/\S*ld-linux-x86-64\S*) \(", listing)
    if not loader:
        raise EmulatorError(f"{program} is not a dynamically linked x86-64 Linux program")
    files = {"ld.so": Path(loader[1]), program: Path(program), os.devnull: Path(os.devnull)}
    for name, path in re.findall(r"(\S+) => (/.*) \(", listing):
        files[f"/lib/{name}"] = Path(path)
    files |= {name: Path(name) for name in arguments if os.path.isfile(name)}
    if vectors := os.environ.get("ISOGAUSS_VECTORS"):
        found = (os.path.join(top, name) for top, _, names in os.walk(vectors) for name in names)
        files |= {name: Path(name) for name in found}
    return files


def environment() -> list[str]:
    passed = {k: v for k, v in os.environ.items() if k.startswith(("ISOGAUSS_", "PROPTEST_"))}
    # Lazy binding restores vector state with XRSTOR, which can fault under Bochs 2.7.
    fixed = {"LD_BIND_NOW": "1", "LD_LIBRARY_PATH": "/lib", "RUST_TEST_THREADS": "1"}
    passed["ISOGAUSS_EMULATED"] = "1"  # Lets a test shorten its loops.
    return [f"{name}={value}" for name, value in (passed | fixed).items()]


def build_image(files: dict[str, Path], argv: list[str], envp: list[str]) -> bytearray:
    """Lays out kernel.c's `struct image` and all that it points to."""

    def pack(words: list[int]) -> bytes:
        return struct.pack(f"<{len(words)}Q", *words)

    def add(data: bytes) -> int:
        address = IMAGE + len(image)
        image.extend(data + bytes(8 - len(data) % 8))  # This also terminates strings.
        return address

    def add_strings(strings: list[str]) -> list[int]:
        return [add(os.fsencode(string)) for string in strings]

    header_size = 6 * 8
    image = bytearray(header_size)
    table = []
    for name, path in files.items():
        data = path.read_bytes()
        table += [*add_strings([name]), add(data), len(data)]
    words = [len(argv), *add_strings(argv), 0, *add_strings(envp), 0]
    fields = [len(files), add(pack(table)), len(words), add(pack(words))]
    if len(image) > RAM // 2:
        raise EmulatorError(f"the program and its files exceed {RAM >> 21} MiB")
    image[:header_size] = pack([len(image), int.from_bytes(os.urandom(8), "little"), *fields])
    return image


def relay(printer: BinaryIO) -> int | None:
    """Passes the guest's output on. Returns its exit status, or None if it broke off."""
    while len(header := printer.read(9)) == 9:
        kind, value = struct.unpack("<BQ", header)
        match kind:
            case Message.STDOUT | Message.STDERR:
                stream = sys.stdout if kind == Message.STDOUT else sys.stderr
                stream.buffer.write(printer.read(value))
                stream.buffer.flush()
            case Message.EXIT:
                return int(value)
            case Message.EXCEPTION:
                vector, address = value & 0xFF, value >> 8
                name, number = EXCEPTIONS.get(vector, (f"exception {vector}", signal.SIGSEGV))
                warn(f"{name} at {address:#x}")
                return 128 + number
            case Message.UNKNOWN_CALL:
                warn(f"system call {value} is not served; see audit/emulator/kernel.c")
            case Message.PROCESS:
                warn("an emulated program cannot start another; keep `backends` out of its name")
    return None


def run_bochs(folder: Path) -> int:
    read_end, write_end = os.pipe()
    (folder / "bochsrc").write_text(CONFIGURATION.format(printer=write_end))
    (folder / "debugger").write_text("continue\nquit\n")
    with open(folder / "log", "wb") as log, open(read_end, "rb") as printer:
        bochs = subprocess.Popen(
            ["bochs", "-q", "-f", "bochsrc", "-rc", "debugger"],
            cwd=folder,
            env=os.environ | {"TERM": "vt100"},
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            pass_fds=[write_end],
        )
        os.close(write_end)
        try:
            status = relay(printer)
        finally:
            bochs.kill()
            bochs.wait()
    if status is None:
        tail = (folder / "log").read_text(errors="replace").splitlines()[-12:]
        raise EmulatorError("\n".join(["Bochs stopped early:", *tail]))
    return status


def emulate(name: str, arguments: list[str]) -> int:
    if not shutil.which("bochs"):
        raise EmulatorError("bochs is missing; run scripts/install-tools bochs")
    if not (found := shutil.which(name)):
        raise EmulatorError(f"{name} is not an executable file")
    program = os.path.abspath(found)
    argv = ["ld.so", program, *arguments]
    image = build_image(files_for(program, arguments), argv, environment())
    with tempfile.TemporaryDirectory(prefix="emulate-avx512-") as folder:
        build_rom(Path(folder, "rom"))
        Path(folder, "image").write_bytes(image)
        return run_bochs(Path(folder))


def main() -> int:
    if len(sys.argv) < 2 or sys.argv[1] in ("-h", "--help"):
        print(__doc__, end="")
        return 0 if sys.argv[1:] else 2
    # Leave by an exception, so that Bochs is stopped and the folder removed.
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        signal.signal(number, lambda caught, _: sys.exit(128 + caught))
    try:
        return emulate(sys.argv[1], sys.argv[2:])
    except BrokenPipeError:
        return 128 + signal.SIGPIPE
    except (EmulatorError, OSError) as error:
        warn(str(error))
        return EMULATOR_FAILED


if __name__ == "__main__":
    sys.exit(main())
