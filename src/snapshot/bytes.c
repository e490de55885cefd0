/* Numbers as a snapshot stores them, whatever the machine. Nothing here may change once it has been released.
 */
#include "snapshot/snapshot.h"

#define ROTATION_BITS 20
#define ROTATION_MASK ((1 << ROTATION_BITS) - 1)
/* Steps to the unit: the three lesser parts of a unit quaternion are within 0.7072 of zero. */
#define ROTATION_STEPS 741000.0f

void flinch_put_integer(byte_writer *out, uint64_t value, int32_t size) {
    for (int32_t i = 0; i < size; i++, out->size++)
        if (out->bytes)
            out->bytes[out->size] = (unsigned char)(value >> 8 * i);
}

uint64_t flinch_take_integer(byte_reader *in, int32_t size) {
    in->failed |= (size_t)size > in->left;
    uint64_t value = 0;
    for (int32_t i = 0; i < size && !in->failed; i++, in->left--)
        value |= (uint64_t)*in->bytes++ << 8 * i;
    return value;
}

void flinch_put_float(byte_writer *out, float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    flinch_put_integer(out, value == 0 ? 0 : bits, 4);
}

float flinch_take_float(byte_reader *in) {
    uint32_t bits = (uint32_t)flinch_take_integer(in, 4);
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

void flinch_put_double(byte_writer *out, double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    flinch_put_integer(out, value == 0 ? 0 : bits, 8);
}

double flinch_take_double(byte_reader *in) {
    uint64_t bits = flinch_take_integer(in, 8);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

void flinch_put_vector(byte_writer *out, vec3 value) {
    flinch_put_float(out, value.x);
    flinch_put_float(out, value.y);
    flinch_put_float(out, value.z);
}

vec3 flinch_take_vector(byte_reader *in) {
    vec3 value;
    value.x = flinch_take_float(in);
    value.y = flinch_take_float(in);
    value.z = flinch_take_float(in);
    return value;
}

/* Which of w, x, y and z is greatest, and the other three. All zeros is the identity. */
void flinch_put_rotation(byte_writer *out, quat value) {
    value = quat_finite(value) ? quat_unit(value) : quat_identity();
    const float parts[4] = {value.w, value.x, value.y, value.z};
    uint32_t greatest = 0;
    for (uint32_t i = 1; i < 4; i++)
        greatest = fabsf(parts[i]) > fabsf(parts[greatest]) ? i : greatest;
    uint64_t bits = greatest;
    for (uint32_t i = 0; i < 3; i++) {
        long steps = lroundf(parts[(greatest + 1 + i) % 4] * copysignf(ROTATION_STEPS, parts[greatest]));
        bits |= ((uint64_t)steps & ROTATION_MASK) << (2 + ROTATION_BITS * i);
    }
    flinch_put_integer(out, bits, 8);
}

quat flinch_take_rotation(byte_reader *in) {
    uint64_t bits = flinch_take_integer(in, 8);
    uint32_t greatest = bits & 3;
    float parts[4], left = 1;
    for (uint32_t i = 0; i < 3; i++) {
        int32_t steps = (int32_t)(bits >> (2 + ROTATION_BITS * i) & ROTATION_MASK);
        float part = (float)(steps > ROTATION_MASK / 2 ? steps - ROTATION_MASK - 1 : steps) / ROTATION_STEPS;
        parts[(greatest + 1 + i) % 4] = part;
        left -= part * part;
    }
    parts[greatest] = sqrtf(max_f(left, 0));
    return quat_unit(quat_of(parts[1], parts[2], parts[3], parts[0]));
}

/* A length and then the bytes. It is never cut inside a UTF-8 character. */
void flinch_put_name(byte_writer *out, const char *name) {
    size_t length = name ? strlen(name) : 0;
    if (length >= sizeof(stored_name))
        for (length = sizeof(stored_name) - 1; length && ((unsigned char)name[length] & 0xc0) == 0x80;)
            length--;
    flinch_put_integer(out, length, 1);
    for (size_t i = 0; i < length; i++)
        flinch_put_integer(out, (unsigned char)name[i], 1);
}

void flinch_take_name(byte_reader *in, stored_name name) {
    size_t length = (size_t)flinch_take_integer(in, 1);
    in->failed |= length >= sizeof(stored_name);
    memset(name, 0, sizeof(stored_name));
    for (size_t i = 0; i < length && !in->failed; i++)
        name[i] = (char)flinch_take_integer(in, 1);
}

/* CRC-32, as zlib has it. */
uint32_t flinch_snapshot_checksum(const unsigned char *bytes, size_t size) {
    uint32_t sum = UINT32_MAX;
    for (size_t at = 0; at < size; at++) {
        sum ^= bytes[at];
        for (int bit = 0; bit < 8; bit++)
            sum = sum >> 1 ^ (sum & 1) * 0xedb88320u;
    }
    return ~sum;
}

/* A step of FNV-1a. */
uint64_t flinch_hash_more(uint64_t hash, uint64_t value) {
    return (hash ^ value) * 0x100000001b3u;
}

uint64_t flinch_hash_name(const char *name) {
    uint64_t hash = 0xcbf29ce484222325u;
    for (; name && *name; name++)
        hash = flinch_hash_more(hash, (unsigned char)*name);
    return hash;
}

uint64_t flinch_skeleton_fingerprint(const flinch_skeleton *skeleton) {
    const flinch_skeleton_def *def = flinch_skeleton_data(skeleton);
    uint64_t hash = flinch_hash_name("");
    for (int32_t j = 0; j < def->joint_count; j++)
        hash = flinch_hash_more(flinch_hash_more(hash, flinch_hash_name(def->names[j])),
                                (uint32_t)def->parents[j]);
    return hash;
}
