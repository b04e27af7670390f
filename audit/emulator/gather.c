/* Bochs 2.7 takes a gather or a scatter for an illegal instruction if its indices are in one of
 * the upper 16 vector registers. Optimised code has such, so this does their work. */

#include <stdint.h>

/* The AVX-512 parts of the standard XSAVE area. */
enum { XMM = 160, HEADER = 512, YMM = 576, MASKS = 1088, ZMM = 1152, UPPER_16 = 1664, END = 2688 };
enum { PARTS = 0xE6 };

static _Alignas(64) uint8_t state[END];

static uint8_t *vector_byte(unsigned number, unsigned at) {
    if (number >= 16) return &state[UPPER_16 + 64 * (number - 16) + at];
    if (at >= 32) return &state[ZMM + 32 * number + at - 32];
    return &state[(at < 16 ? XMM : YMM) + 16 * number + at % 16];
}

/* Runs the instruction at `code` and returns the next, or returns null if it is anything else. */
const uint8_t *gather_or_scatter(const uint64_t registers[16], const uint8_t *code) {
    /* EVEX stores the high bits of register numbers inverted. */
    unsigned high = ~code[1], opcode = code[4], modrm = code[5], sib = code[6], mask = code[3] & 7;
    int gather = (opcode & ~3) == 0x90, scatter = (opcode & ~3) == 0xA0;
    if (code[0] != 0x62 || (code[1] & 15) != 2 || (code[2] & 0x7F) != 0x7D || code[3] & 0x98 ||
        !(gather || scatter) || modrm >= 0xC0 || (modrm & 7) != 4 || !mask)
        return 0;
    unsigned data = (modrm >> 3 & 7) | (high >> 4 & 8) | (high & 16);
    unsigned indices = (sib >> 3 & 7) | (high >> 3 & 8) | 16;
    unsigned size = code[2] & 0x80 ? 8 : 4, index_size = opcode & 1 ? 8 : 4;
    unsigned lanes = (16 << (code[3] >> 5)) / (size > index_size ? size : index_size);

    int has_base = modrm >= 0x40 || (sib & 7) != 5;
    uint64_t base = has_base ? registers[(sib & 7) | (high >> 2 & 8)] : 0;
    code += 7;
    if (modrm >> 6 == 1) {
        base += (int8_t)*code++ * (int)size;
    } else if (modrm >> 6 == 2 || !has_base) {
        base += *(const int32_t *)code;
        code += 4;
    }

    __asm__ volatile("xsave64 %0" : "+m"(state) : "a"(PARTS), "d"(0));
    for (unsigned lane = 0; lane < lanes; lane++) {
        if (!(state[MASKS + 8 * mask + lane / 8] >> lane % 8 & 1)) continue;
        const void *index = vector_byte(indices, lane * index_size);
        int64_t offset = index_size == 8 ? *(const int64_t *)index : *(const int32_t *)index;
        uint8_t *memory = (uint8_t *)(base + ((uint64_t)offset << (sib >> 6)));
        uint8_t *element = vector_byte(data, lane * size);
        for (unsigned i = 0; i < size; i++) {
            if (gather) element[i] = memory[i];
            else memory[i] = element[i];
        }
    }
    for (unsigned at = lanes * size; gather && at < 64; at++) *vector_byte(data, at) = 0;
    for (unsigned i = 0; i < 8; i++) state[MASKS + 8 * mask + i] = 0;
    state[HEADER] = PARTS; /* or a part that was unused would be cleared again */
    __asm__ volatile("xrstor64 %0" : : "m"(state), "a"(PARTS), "d"(0));
    return code;
}
