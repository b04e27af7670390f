// Prints as many samples as its argument says, from the bytes of its input. NAMED gives the sampler's names.

#include <stdio.h>
#include <stdlib.h>

static int input(void *file, uint8_t *bytes, size_t length) { return fread(bytes, 1, length, file) != length; }

int main(int count, char **arguments) {
    NAMED(sampler) sampler;
    NAMED(sample) sample;
    NAMED(init)(&sampler, input, stdin);
    for (long left = atol(arguments[count - 1]); left > 0; left--) {
        if (NAMED(fill)(&sampler, &sample, 1) != 0) return 1;
        printf("%lld\n", (long long)sample);
    }
    return 0;
}
