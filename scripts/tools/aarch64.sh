# A C compiler for 64-bit Arm, and QEMU
from_apt gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user
