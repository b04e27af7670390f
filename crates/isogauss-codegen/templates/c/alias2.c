{% include "c/tier.c" %}

{% include "c/pool.c" %}

{% for tier in [coarse, fine] %}
static const uint8_t {{ tier.name }}[{{ tier.length }}] = {
{{ tier.bytes }}
};
{% endfor %}

static void draw_group({{ name }}_sampler *s) {
    // A vector wider than the group reads on into the next plane. Those lanes are never used.
    for (size_t at = 0; at < 32; at += sizeof(lanes)) {
        store(s->window + at, draw_ranks(fine, {{ fine.columns }}, {{ fine.depth }}, {{ fine.short }}, s->random + at, 32, 0xff));
    }
    for (size_t i = 0; i < 32; i++) {
        push(s, s->window + i);
    }
}

// Draws a batch, and returns its length, or 0 if the source fails.
static size_t refill({{ name }}_sampler *s) {
    if (!read_batch(s)) return 0;
    for (uint8_t *draws = s->random; draws < s->random + 1024; draws += ROUND) {
        unsigned escapes = draw_coarse(coarse, {{ coarse.columns }}, {{ coarse.depth }}, draws, ROUND, s->places);
        take_entries(s, draws + 1024, draws + 1024, escapes);
    }
    const uint16_t zero = (uint16_t)opaque(0);
    for (size_t i = 0; i < 1024; i++) {
        uint16_t rank = s->random[1024 + i];
{% if fold in ["Whole", "Half"] %}
        uint16_t sign = s->random[i] >> 7;
{% endif %}
{% with type = "uint16_t" %}{% include "c/fold.c" %}{% endwith %}
        s->batch[i] = (uint{{ bits }}_t)(int16_t)offset;
    }
    return 1024;
}
