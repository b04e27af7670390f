// Lets the benchmark drive a generated sampler called `noise`, whose types it does not know.

#include "noise.h"

// A call draws a whole epoch, so that even the quickest run fills a pool.
enum { BULK = 16384, EPOCH = 65536 };

static noise_sampler sampler __attribute__((aligned(64)));
static noise_sample out[BULK] __attribute__((aligned(64)));

void start(noise_random_fn source, void *context) { noise_init(&sampler, source, context); }

size_t draw(void) {
    for (size_t done = 0; done < EPOCH; done += BULK) {
        if (noise_fill(&sampler, out, BULK) != 0) return 0;
    }
    return EPOCH;
}
