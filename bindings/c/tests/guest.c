// A program that links the static library keeps the C library's maths, and any other Rust code.
#include <errno.h>
#include <isogauss.h>
#include <math.h>

int neighbour(void);

int main(void) {
    volatile double negative = -1;
    isogauss_gaussian *gaussian;
    if (isogauss_gaussian_new("sigma=3.2", &gaussian) || neighbour() != 7) return 2;
    isogauss_gaussian_free(gaussian);
    errno = 0;
    volatile double root = sqrt(negative);
    return !(isnan(root) && errno == EDOM);
}
