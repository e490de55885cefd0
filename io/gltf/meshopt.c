#include "gltf/meshopt.h"

#include <assert.h>

#define GROUP 16
#define MAX_BLOCK 256
#define BLOCK_BYTES 8192
#define LEAST_TAIL 24

enum {
    CONTROL_ZEROS = 2,
    CONTROL_LITERAL = 3
};

/* NULL if there are fewer left. */
static const uint8_t *take(bytes *rest, size_t size) {
    const uint8_t *front = size <= rest->size ? rest->data : NULL;
    *rest = bytes_after(*rest, front ? size : 0);
    return front;
}

/* A delta with all its bits set stands for a whole byte, which follows the group. */
static bool read_group(bytes *rest, size_t bits, uint8_t *deltas) {
    const uint8_t *packed = take(rest, bits * GROUP / 8);
    uint32_t all = (1u << bits) - 1;
    for (size_t i = 0; packed && i < GROUP; i++) {
        size_t shift = bits == 1 ? i % 8 : 8 - bits - i * bits % 8;
        deltas[i] = bits ? (uint8_t)(packed[i * bits / 8] >> shift & all) : 0;
        if (bits == 0 || bits == 8 || deltas[i] != all)
            continue;
        const uint8_t *whole = take(rest, 1);
        if (!whole)
            return false;
        deltas[i] = *whole;
    }
    return packed;
}

/* One byte's deltas, for each element of a block. */
static bool read_deltas(bytes *rest, int control, size_t count, uint8_t deltas[MAX_BLOCK]) {
    static const size_t widths[] = {0, 1, 2, 4, 8};
    if (control == CONTROL_ZEROS)
        return memset(deltas, 0, count);
    size_t groups = (count + GROUP - 1) / GROUP;
    const uint8_t *head = take(rest, control == CONTROL_LITERAL ? count : (groups + 3) / 4);
    if (head && control == CONTROL_LITERAL)
        return memcpy(deltas, head, count);
    for (size_t g = 0; head && g < groups; g++)
        if (!read_group(rest, widths[control + (head[g / 4] >> g % 4 * 2 & 3)], deltas + g * GROUP))
            return false;
    return head;
}

static uint32_t unzigzag(uint32_t value) {
    return value & 1 ? ~(value >> 1) : value >> 1;
}

/* A channel is four bytes: four, two or one number wide. */
static uint32_t apply_delta(uint32_t previous, uint32_t delta, uint8_t mode) {
    if ((mode & 15) == 2) {
        uint32_t turn = mode >> 4;
        return previous ^ (delta >> turn | delta << (32 - turn) % 32);
    }
    uint32_t bits = mode ? 16 : 8, mask = (1u << bits) - 1, sum = 0;
    for (uint32_t shift = 0; shift < 32; shift += bits)
        sum |= (((previous >> shift) + unzigzag(delta >> shift & mask)) & mask) << shift;
    return sum;
}

static bool read_channel(bytes *rest, uint8_t controls, uint8_t mode, const uint8_t *previous, uint8_t *data,
                         size_t count, size_t stride) {
    uint8_t deltas[4][MAX_BLOCK];
    uint32_t value = 0;
    for (int byte = 0; byte < 4; byte++) {
        value |= (uint32_t)previous[byte] << 8 * byte;
        if (!read_deltas(rest, controls >> 2 * byte & 3, count, deltas[byte]))
            return false;
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t delta = 0;
        for (int byte = 0; byte < 4; byte++)
            delta |= (uint32_t)deltas[byte][i] << 8 * byte;
        value = apply_delta(value, delta, mode);
        for (int byte = 0; byte < 4; byte++)
            data[i * stride + (size_t)byte] = (uint8_t)(value >> 8 * byte);
    }
    return mode <= 1 || (mode & 15) == 2;
}

bool flinch_meshopt_decode_attributes(uint8_t *data, size_t count, size_t stride, bytes packed) {
    assert(stride > 0 && stride % 4 == 0 && stride <= 256);
    size_t channels = stride / 4, tail = stride + channels < LEAST_TAIL ? LEAST_TAIL : stride + channels;
    if (packed.size < 1 + tail)
        return false;
    const uint8_t *modes = packed.data + packed.size - channels, *previous = modes - stride;
    bytes rest = {packed.data + 1, packed.size - 1 - tail};
    size_t block =
        BLOCK_BYTES / stride / GROUP * GROUP < MAX_BLOCK ? BLOCK_BYTES / stride / GROUP * GROUP : MAX_BLOCK;
    for (size_t done = 0; done < count; done += block, previous = data + (done - 1) * stride) {
        block = count - done < block ? count - done : block;
        const uint8_t *controls = take(&rest, channels);
        for (size_t c = 0; c < channels; c++)
            if (!controls || !read_channel(&rest, controls[c], modes[c], previous + 4 * c,
                                           data + done * stride + 4 * c, block, stride))
                return false;
    }
    return rest.size == 0;
}

void flinch_meshopt_unfilter_colors(uint8_t *data, size_t count, size_t stride) {
    size_t size = stride / 4;
    int32_t most = size == 1 ? UINT8_MAX : UINT16_MAX;
    for (uint8_t *color = data; color < data + count * stride; color += stride) {
        int32_t in[4], range = 1;
        for (size_t i = 0; i < 4; i++)
            in[i] = color[i * size] | (size == 2 ? color[i * size + 1] << 8 : 0);
        while (range < in[3]) /* alpha's highest bit tells how many bits are in use */
            range = 2 * range + 1;
        int32_t orange = in[1] > most / 2 ? in[1] - most - 1 : in[1],
                green = in[2] > most / 2 ? in[2] - most - 1 : in[2];
        int32_t alpha = in[3] & range >> 1;
        const int32_t out[4] = {in[0] + orange - green, in[0] + green, in[0] - orange - green,
                                alpha << 1 | (alpha & 1)};
        for (size_t i = 0; i < 4; i++) {
            long value = lroundf(clamp_f((float)out[i] / (float)range, 0, 1) * (float)most);
            for (size_t byte = 0; byte < size; byte++)
                color[i * size + byte] = (uint8_t)(value >> 8 * byte);
        }
    }
}
