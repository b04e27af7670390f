// Preloaded, this hides the AES instructions from a program. Every processor of QEMU has them.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <sys/auxv.h>

unsigned long getauxval(unsigned long kind) {
    unsigned long (*real)(unsigned long) = dlsym(RTLD_NEXT, "getauxval");
    return real(kind) & ~(kind == AT_HWCAP ? (unsigned long)HWCAP_AES : 0);
}
