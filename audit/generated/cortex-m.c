// Runs the function SELF_TEST on a bare Cortex-M, and gives QEMU the verdict.

#include <stddef.h>
#include <stdint.h>

// A compiler may call these two even in a freestanding program. Nothing else is linked.
void *memset(void *to, int value, size_t length) {
    while (length--) ((volatile char *)to)[length] = (char)value;
    return to;
}

void *memcpy(void *to, const void *from, size_t length) {
    while (length--) ((volatile char *)to)[length] = ((const char *)from)[length];
    return to;
}

static void leave(int failed) {
    enum { SYS_EXIT = 0x18, APPLICATION_EXIT = 0x20026, RUN_TIME_ERROR = 0x20023 };
    register uint32_t call __asm__("r0") = SYS_EXIT;
    register uint32_t reason __asm__("r1") = failed ? RUN_TIME_ERROR : APPLICATION_EXIT;
    __asm__ volatile("bkpt 0xab" : : "r"(call), "r"(reason));
}

static void fault(void) { leave(1); }

int SELF_TEST(void);

void reset(void) { leave(SELF_TEST()); }

__attribute__((section(".vectors"), used)) static void (*const vectors[])(void) = {reset, fault, fault};
