/* The pose kernels for WebAssembly's SIMD: a row is two registers, each starting at lane `at`. */
#include "pose/kernels.h"

#include "base/wasm.h"

typedef struct quats {
    v128_t part[4];
} quats;

static inline quats load_quats(const pose_row *rows, int at) {
    return (quats){{wasm_v128_load(rows[0].lane + at), wasm_v128_load(rows[1].lane + at),
                    wasm_v128_load(rows[2].lane + at), wasm_v128_load(rows[3].lane + at)}};
}

static inline v128_t lerp(v128_t a, v128_t b, v128_t t) {
    return add(a, mul(sub(b, a), t));
}

static inline v128_t dot(quats a, quats b) {
    return add(add(mul(a.part[0], b.part[0]), mul(a.part[1], b.part[1])),
               add(mul(a.part[2], b.part[2]), mul(a.part[3], b.part[3])));
}

static inline void store_unit(pose_row *rows, int at, quats q) {
    v128_t scale = wasm_f32x4_div(wasm_f32x4_splat(1), wasm_f32x4_sqrt(dot(q, q)));
    for (int c = 0; c < 4; c++)
        wasm_v128_store(rows[c].lane + at, mul(q.part[c], scale));
}

static inline v128_t unpack(const int16_t *packed) {
    return wasm_f32x4_convert_i32x4(wasm_i32x4_load16x4(packed));
}

static void sample(pose_row *rows, const frame_pair *frames) {
    const frame_pair pair = *frames; /* a SIMD store may alias anything */
    v128_t t = wasm_f32x4_splat(pair.fraction);
    for (int32_t b = 0; b < pair.block_count; b++)
        for (int at = 0; at < POSE_LANES; at += WASM_LANES) {
            quats q = load_quats(&pair.still[4 * b], at);
            for (int c = 0; c < 4; c++)
                q.part[c] = add(lerp(unpack(pair.from_blocks[b].component[c] + at),
                                     unpack(pair.to_blocks[b].component[c] + at), t),
                                q.part[c]);
            store_unit(&rows[4 * pair.blocks[b]], at, q);
        }
    for (int32_t r = 0; r < pair.row_count; r++)
        for (int at = 0; at < POSE_LANES; at += WASM_LANES)
            wasm_v128_store(rows[pair.rows[r]].lane + at, lerp(wasm_v128_load(pair.from_rows[r].lane + at),
                                                               wasm_v128_load(pair.to_rows[r].lane + at), t));
}

static void blend_rotations(pose_row *rows, const pose_row *target, const pose_row *weight, int32_t blocks) {
    for (int at = 0; at < POSE_LANES; at += WASM_LANES) {
        v128_t take = wasm_v128_load(weight->lane + at), keep = sub(wasm_f32x4_splat(1), take);
        for (int32_t block = 0; block < blocks; block++) {
            quats a = load_quats(&rows[4 * block], at), b = load_quats(&target[4 * block], at);
            v128_t side = wasm_v128_bitselect(dot(a, b), take, wasm_f32x4_splat(-0.0f));
            for (int c = 0; c < 4; c++)
                a.part[c] = add(mul(a.part[c], keep), mul(b.part[c], side));
            store_unit(&rows[4 * block], at, a);
        }
    }
}

static void blend_rows(pose_row *rows, const pose_row *target, const pose_row *weight, int32_t count) {
    for (int32_t r = 0; r < count; r++)
        for (int at = 0; at < POSE_LANES; at += WASM_LANES)
            wasm_v128_store(rows[r].lane + at,
                            lerp(wasm_v128_load(rows[r].lane + at), wasm_v128_load(target[r].lane + at),
                                 wasm_v128_load(weight->lane + at)));
}

/* Writes the local matrices of four joints in their places among a run's. */
static inline void local_matrices(const flinch_pose *pose, int32_t first, float *locals) {
    int32_t block = first / POSE_LANES, at = first % POSE_LANES;
    quats q = load_quats(&pose->rows[pose_row_of(pose, FLINCH_CHANNEL_ROTATION, block)], at);
    const pose_row *origin = &pose->rows[pose_row_of(pose, FLINCH_CHANNEL_TRANSLATION, block)];
    const pose_row *scale = &pose->rows[pose_row_of(pose, FLINCH_CHANNEL_SCALE, block)];
    bool scaled = block < pose->scaled_blocks;
    v128_t one = wasm_f32x4_splat(1);
    v128_t x = add(q.part[0], q.part[0]), y = add(q.part[1], q.part[1]), z = add(q.part[2], q.part[2]);
    v128_t xx = mul(x, q.part[0]), xy = mul(x, q.part[1]), xz = mul(x, q.part[2]);
    v128_t yy = mul(y, q.part[1]), yz = mul(y, q.part[2]), zz = mul(z, q.part[2]);
    v128_t xw = mul(x, q.part[3]), yw = mul(y, q.part[3]), zw = mul(z, q.part[3]);
    v128_t rows[3][4] = {
        {sub(sub(one, yy), zz), sub(xy, zw), add(xz, yw), wasm_v128_load(origin[0].lane + at)},
        {add(xy, zw), sub(sub(one, xx), zz), sub(yz, xw), wasm_v128_load(origin[1].lane + at)},
        {sub(xz, yw), add(yz, xw), sub(sub(one, xx), yy), wasm_v128_load(origin[2].lane + at)}};
    locals += local_place(first);
    for (int row = 0; row < 3; row++) {
        for (int c = 0; c < 3 && scaled; c++)
            rows[row][c] = mul(rows[row][c], wasm_v128_load(scale[c].lane + at));
        transpose(rows[row]);
        for (int i = 0; i < WASM_LANES; i++)
            wasm_v128_store(&locals[local_place(i) + row * ROW_FLOATS], rows[row][i]);
    }
}

static void to_model(const flinch_pose *pose, const model_step *steps, const mat3x4 *base, mat3x4 *joints) {
    float locals[RUN_JOINTS * 12];
    for (int32_t first = 0; first < pose->joint_count; first += RUN_JOINTS) {
        int32_t end = min_i(pose->joint_count, first + RUN_JOINTS);
        for (int32_t joint = first; joint < end; joint += WASM_LANES)
            local_matrices(pose, joint, locals);
        for (const model_step *step = steps + first; step < steps + end; step++)
            store_product(&joints[step->joint], step->parent < 0 ? base : &joints[step->parent],
                          &locals[step->place], ROW_FLOATS);
    }
}

const pose_kernels flinch_pose_wasm = {sample, blend_rotations, blend_rows, to_model};
