// Byte j of the pool's entry n is pool[j * CAPACITY + n].
enum { CAPACITY = {{ epoch.capacity }}, ENTRY_BYTES = {{ epoch.entry_bytes }}, ROUND = {{ epoch.round }}, GROUP_BYTES = {{ epoch.group_bytes }} };

// Turns the group at the start of the random bytes into entries.
static void draw_group({{ name }}_sampler *s);

// Reads a plane at `count` secret indices, or at a whole vector of them if that is more.
static void look_up(uint8_t *found, const uint8_t *plane, size_t columns, const uint8_t *indices, size_t count) {
    for (size_t at = 0; at < count; at += sizeof(lanes)) {
        store(found + at, lookup(plane, columns, load(indices + at)));
    }
}

// Adds an entry, unless the pool is full. The first also stands in for those that are still to come.
static void push({{ name }}_sampler *s, const uint8_t *entry) {
    size_t end = s->filled == 0 || s->filled >= CAPACITY ? CAPACITY : s->filled + 1;
    for (size_t j = 0; j < ENTRY_BYTES; j++) {
        for (size_t n = s->filled; n < end; n++) {
            s->pool[j * CAPACITY + n] = entry[j];
        }
    }
    s->filled++;
}

// Reads the groups of a stage, and more while the pool is short. It fails if the source does, or is stuck.
static int fill_pool({{ name }}_sampler *s, size_t entries, size_t groups) {
    for (size_t done = 0; done < groups || s->filled < entries; done++) {
        if (done == groups + {{ epoch.patience }} || !read_random(s, s->random, GROUP_BYTES)) return 0;
        if (s->filled < entries) draw_group(s);
    }
    return 1;
}

// Reads the planes of the next batch, after the stage that it starts, if any.
static int read_batch({{ name }}_sampler *s) {
    if (s->batches == {{ epoch.batches }}) {
        s->batches = s->filled = s->used[0] = 0;
    }
{% for stage in epoch.stages %}
    if (s->batches == {{ stage.first }} && !fill_pool(s, {{ stage.entries }}, {{ stage.groups }})) return 0;
{% endfor %}
    if (!read_random(s, s->random, {{ epoch.batch_bytes }})) return 0;
    s->batches++;
    return 1;
}

// Gives a round's escapes their entries, whose bytes go to `planes`. The count of used entries is secret,
// so the next 32 are found by reading the whole pool.
HELPER void take_entries({{ name }}_sampler *s, uint8_t *planes, const uint8_t *ranks, unsigned escapes) {
    const uint8_t used = s->used[0];
    for (size_t i = 0; i < 32; i++) {
        // The barrier keeps the loop's counter apart from the secret.
        s->wanted[i] = (uint8_t)((used + opaque(i)) & (CAPACITY - 1));
    }
    for (size_t j = 0; j < ENTRY_BYTES; j++) {
        look_up(s->window, s->pool + j * CAPACITY, CAPACITY, s->wanted, 32);
        settle(planes + j * 1024, ranks, {{ coarse.columns - 1 }}, ROUND, s->places, s->window);
    }
    s->used[0] = (uint8_t)(used + escapes);
}
