"""The emulator must report a program's failure as faithfully as its success."""

import signal
import subprocess
from pathlib import Path

import pytest

EMULATE = Path(__file__).resolve().parents[2] / "scripts/emulate-avx512"

PROGRAM = r"""
#include <stdio.h>
int main(int count, char **arguments) {
    if (count == 1) __builtin_trap();
    FILE *file = fopen(arguments[1], "rb");
    for (int byte; (byte = getc(file)) != EOF;) putchar(byte);
    fputs(arguments[2], stderr);
    return 42;
}
"""

# Runs each form with its indices in a low register, which Bochs does itself, and in a high one.
GATHERS = r"""
#include <immintrin.h>
#include <string.h>
struct state { char table[512]; __m512i data; long mask; };
#define RUN(s, form, index, number) __asm__ volatile( \
    "vmovdqu64 %2, %%zmm" index "; vmovdqu64 %0, %%zmm" number "; kmovq %1, %%k3;" \
    form(index, number) "; vmovdqu64 %%zmm" number ", %0; kmovq %%k3, %1" \
    : "+m"(s.data), "+m"(s.mask) : "m"(indices), "r"(s.table + 200) : "memory")
#define COMPARE(form, data) { \
    struct state low = first, high = first; \
    RUN(low, form, "5", data); \
    RUN(high, form, "29", data); \
    if (memcmp(&low, &high, 584) || !memcmp(&low, &first, 576)) return __LINE__; }
#define QQ(i, d) "vgatherqpd 56(%3, %%zmm" i ", 1), %%zmm" d "%{%%k3%}"
#define DD(i, d) "vpgatherdd -8(%3, %%ymm" i ", 4), %%ymm" d "%{%%k3%}"
/* After this form Bochs forgets to clear the upper half. */
#define QD(i, d) "vpgatherqd 3(%3, %%zmm" i ", 2), %%ymm" d "%{%%k3%}; vmovaps %%ymm" d ", %%ymm" d
#define DQ(i, d) "vpscatterdq %%zmm" d ", (%3, %%ymm" i ", 8)%{%%k3%}"
int main(void) {
    long indices[8] = {3, -9, 20, 0, 7, -1, 11, 5};
    struct state first;
    for (int i = 0; i < 576; i++) ((char *)&first)[i] = i * 37 + (i >> 8);
    first.mask = 0xF0B7;
    COMPARE(QQ, "0")
    COMPARE(DD, "9")
    COMPARE(QD, "26")
    COMPARE(DQ, "17")
}
"""


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    path = tmp_path_factory.mktemp("emulator") / "program"
    subprocess.run(["cc", "-xc", "-", "-o", path], input=PROGRAM, text=True, check=True)
    return path


def emulate(*command):
    return subprocess.run([EMULATE, *command], capture_output=True, timeout=120)


def test_arguments_files_output_and_status_pass_through(program, tmp_path):
    data = bytes(range(256)) * 40
    (tmp_path / "data").write_bytes(data)
    result = emulate(program, tmp_path / "data", "two words")
    assert (result.returncode, result.stdout, result.stderr) == (42, data, b"two words")


def test_a_crash_fails_with_its_signal(program):
    result = emulate(program)
    assert result.returncode == 128 + signal.SIGILL
    assert b"illegal instruction" in result.stderr


def test_gathers_and_scatters_take_indices_from_any_register(tmp_path):
    path = tmp_path / "gathers"
    subprocess.run(
        ["cc", "-mavx512bw", "-xc", "-", "-o", path], input=GATHERS, text=True, check=True
    )
    result = emulate(path)
    assert (result.returncode, result.stderr) == (0, b"")


def test_a_script_is_refused():
    result = emulate(EMULATE)
    assert result.returncode == 125
    assert b"not a dynamically linked" in result.stderr
