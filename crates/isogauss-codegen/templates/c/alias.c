{% include "c/tier.c" %}
{% for draw in draws %}

{% for tier in [draw.coarse, draw.fine] %}
static const uint8_t {{ draw.name }}_{{ tier.name }}[{{ tier.length }}] = {
{{ tier.bytes }}
};
{% endfor %}

// Draws a batch of offsets x, and sets each sum to k * sum + x.
static int draw_{{ draw.name }}({{ name }}_sampler *s, uint16_t k) {
    enum { SIGNS = {{ draw.fine.depth }} * 32, RANKS = SIGNS + 1024 };
    if (!read_random(s, s->random, SIGNS + {{ draw.coarse.depth }} * 1024)) {
        return 0;
    }
    // A vector wider than the pool reads on into the next plane. Those lanes are never used.
    for (size_t at = 0; at < 32; at += sizeof(lanes)) {
        store(s->pool + at, draw_ranks({{ draw.name }}_fine, {{ draw.fine.columns }}, {{ draw.fine.depth }}, {{ draw.fine.short }}, s->random + at, 32, 0xff));
    }
    draw_coarse({{ draw.name }}_coarse, {{ draw.coarse.columns }}, {{ draw.coarse.depth }}, s->random + SIGNS, 1024, s->places);
    settle(s->random + RANKS, s->random + RANKS, {{ draw.coarse.columns - 1 }}, 1024, s->places, s->pool);
{% include "c/accumulate.c" %}
    return 1;
}
{% endfor %}

{% include "c/chain.c" %}
