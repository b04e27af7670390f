// QEMU 7.2 emulates DIT but does not report it. Preloading this adds its flag.
#include <sys/auxv.h>

unsigned long __getauxval(unsigned long type);

unsigned long getauxval(unsigned long type) {
    return __getauxval(type) | (type == AT_HWCAP ? HWCAP_DIT : 0);
}
