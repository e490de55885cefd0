/* Vectors, quaternions and affine matrices. Header-only, so that every target can use it. */
#ifndef FLINCH_BASE_MATHS_H
#define FLINCH_BASE_MATHS_H

#include "base/elementary.h"
#include "flinch/base.h"

#define PI_F 3.14159265358979f

typedef flinch_vec3 vec3;
typedef flinch_dvec3 dvec3;
typedef flinch_quat quat;
typedef flinch_mat3x4 mat3x4;

/* Both matter only to WebAssembly that is built for size. There, packed.h lists each FORMULA, and what is
 * FOLDED is always inlined. */
#if defined(PACKED_DEFINITIONS) || (defined(__wasm_simd128__) && defined(__OPTIMIZE_SIZE__))
#include "base/packed.h"
#else
#define FORMULA(name) name
#define FOLDED
#endif

static inline float min_f(float a, float b) {
    return a < b ? a : b;
}
static inline float max_f(float a, float b) {
    return a > b ? a : b;
}
static inline int32_t min_i(int32_t a, int32_t b) {
    return a < b ? a : b;
}
static inline int32_t max_i(int32_t a, int32_t b) {
    return a > b ? a : b;
}
static inline float clamp_f(float x, float low, float high) {
    return min_f(max_f(x, low), high);
}
static inline float lerp_f(float a, float b, float t) {
    return a + (b - a) * t;
}
static inline FOLDED float radians(float degrees) {
    return degrees * (PI_F / 180);
}

/* Eases from 0 to 1 as x does, and is flat outside. */
static inline float ease(float x) {
    x = clamp_f(x, 0, 1);
    return x * x * (3 - 2 * x);
}

/* The greater of `x` and 0, with the corner rounded off over `width` on each side. */
static inline float soft_positive(float x, float width) {
    return x >= width ? x : x <= -width ? 0 : (x + width) * (x + width) / (4 * width);
}

static inline FOLDED vec3 v3(float x, float y, float z) {
    vec3 v = {x, y, z};
    return v;
}

static inline vec3 FORMULA(v3_add)(vec3 a, vec3 b) {
    return v3(a.x + b.x, a.y + b.y, a.z + b.z);
}
static inline vec3 FORMULA(v3_sub)(vec3 a, vec3 b) {
    return v3(a.x - b.x, a.y - b.y, a.z - b.z);
}
static inline vec3 FORMULA(v3_mul)(vec3 a, vec3 b) {
    return v3(a.x * b.x, a.y * b.y, a.z * b.z);
}
static inline vec3 FORMULA(v3_scale)(vec3 a, float s) {
    return v3(a.x * s, a.y * s, a.z * s);
}
static inline vec3 FORMULA(v3_along)(vec3 from, vec3 direction, float s) {
    return v3_add(from, v3_scale(direction, s));
}
static inline vec3 FORMULA(v3_lerp)(vec3 a, vec3 b, float t) {
    return v3_along(a, v3_sub(b, a), t);
}
static inline vec3 FORMULA(v3_min)(vec3 a, vec3 b) {
    return v3(min_f(a.x, b.x), min_f(a.y, b.y), min_f(a.z, b.z));
}
static inline vec3 FORMULA(v3_max)(vec3 a, vec3 b) {
    return v3(max_f(a.x, b.x), max_f(a.y, b.y), max_f(a.z, b.z));
}
static inline float FORMULA(v3_dot)(vec3 a, vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}
static inline float FORMULA(v3_length)(vec3 a) {
    return sqrtf(v3_dot(a, a));
}
static inline float FORMULA(v3_distance)(vec3 a, vec3 b) {
    return v3_length(v3_sub(a, b));
}
static inline bool FORMULA(v3_finite)(vec3 a) {
    return isfinite(a.x) && isfinite(a.y) && isfinite(a.z);
}

static inline vec3 FORMULA(v3_cross)(vec3 a, vec3 b) {
    return v3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

static inline vec3 FORMULA(v3_unit_or)(vec3 a, vec3 fallback) {
    float length = v3_length(a);
    return length > 1e-12f ? v3_scale(a, 1 / length) : fallback;
}

/* `a`, shortened if it is longer than `most`. */
static inline vec3 FORMULA(v3_limit)(vec3 a, float most) {
    float length = v3_length(a);
    return length > most ? v3_scale(a, most / length) : a;
}

/* `a` without its part along the unit vector `axis`. */
static inline vec3 FORMULA(v3_flatten)(vec3 a, vec3 axis) {
    return v3_along(a, axis, -v3_dot(a, axis));
}

static inline vec3 FORMULA(v3_perpendicular)(vec3 a) {
    return v3_unit_or(v3_cross(a, fabsf(a.x) < fabsf(a.y) ? v3(1, 0, 0) : v3(0, 1, 0)), v3(1, 0, 0));
}

static inline vec3 FORMULA(nearest_on_segment)(vec3 point, vec3 from, vec3 to) {
    vec3 span = v3_sub(to, from);
    return v3_along(from, span,
                    clamp_f(v3_dot(v3_sub(point, from), span) / max_f(v3_dot(span, span), 1e-30f), 0, 1));
}

static inline dvec3 dv3(double x, double y, double z) {
    dvec3 v = {x, y, z};
    return v;
}

static inline dvec3 FORMULA(dv3_add)(dvec3 a, vec3 b) {
    return dv3(a.x + (double)b.x, a.y + (double)b.y, a.z + (double)b.z);
}
static inline vec3 FORMULA(dv3_sub)(dvec3 a, dvec3 b) {
    return v3((float)(a.x - b.x), (float)(a.y - b.y), (float)(a.z - b.z));
}
static inline dvec3 dv3_scale(dvec3 a, double s) {
    return dv3(a.x * s, a.y * s, a.z * s);
}
static inline bool dv3_finite(dvec3 a) {
    return isfinite(a.x) && isfinite(a.y) && isfinite(a.z);
}

static inline FOLDED quat quat_of(float x, float y, float z, float w) {
    quat q = {x, y, z, w};
    return q;
}

static inline FOLDED quat quat_identity(void) {
    return quat_of(0, 0, 0, 1);
}
static inline quat FORMULA(quat_inverse)(quat q) {
    return quat_of(-q.x, -q.y, -q.z, q.w);
}
static inline quat FORMULA(quat_negate)(quat q) {
    return quat_of(-q.x, -q.y, -q.z, -q.w);
}
static inline float FORMULA(quat_dot)(quat a, quat b) {
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}
static inline bool FORMULA(quat_finite)(quat q) {
    return v3_finite(v3(q.x, q.y, q.z)) && isfinite(q.w);
}

/* `b`, then `a`. */
static inline quat FORMULA(quat_mul)(quat a, quat b) {
    return quat_of(
        a.w * b.x + a.x * b.w + a.y * b.z - a.z * b.y, a.w * b.y - a.x * b.z + a.y * b.w + a.z * b.x,
        a.w * b.z + a.x * b.y - a.y * b.x + a.z * b.w, a.w * b.w - a.x * b.x - a.y * b.y - a.z * b.z);
}

static inline quat FORMULA(quat_unit)(quat q) {
    float length = sqrtf(quat_dot(q, q));
    return length > 1e-12f ? quat_of(q.x / length, q.y / length, q.z / length, q.w / length)
                           : quat_identity();
}

static inline vec3 FORMULA(quat_rotate)(quat q, vec3 v) {
    vec3 axis = v3(q.x, q.y, q.z);
    vec3 twice = v3_scale(v3_cross(axis, v), 2);
    return v3_add(v3_along(v, twice, q.w), v3_cross(axis, twice));
}

static inline quat FORMULA(quat_about)(vec3 unit_axis, float angle) {
    vec3 v = v3_scale(unit_axis, sin_f(angle / 2));
    return quat_of(v.x, v.y, v.z, cos_f(angle / 2));
}

/* From and to a rotation vector: the axis times the angle, the short way round. */
static inline quat FORMULA(quat_exp)(vec3 turn) {
    return quat_about(v3_unit_or(turn, v3(1, 0, 0)), v3_length(turn));
}

/* quat_exp with no trigonometry, which falls short by 7% at a radian. */
static inline quat FORMULA(quat_from_turn)(vec3 turn) {
    float scale = 1 / sqrtf(4 + v3_dot(turn, turn));
    return quat_of(turn.x * scale, turn.y * scale, turn.z * scale, 2 * scale);
}

static inline vec3 FORMULA(quat_log)(quat q) {
    vec3 axis = v3_scale(v3(q.x, q.y, q.z), q.w < 0 ? -1.0f : 1.0f);
    float sine = v3_length(axis);
    return v3_scale(axis, sine > 1e-8f ? 2 * atan2_f(sine, fabsf(q.w)) / sine : 2);
}

/* The shortest rotation from one unit vector to another. */
static inline quat FORMULA(quat_between)(vec3 from, vec3 to) {
    float w = 1 + v3_dot(from, to);
    vec3 axis = w > 1e-6f ? v3_cross(from, to) : v3_perpendicular(from);
    return quat_unit(quat_of(axis.x, axis.y, axis.z, w > 1e-6f ? w : 0));
}

static inline quat FORMULA(quat_nlerp)(quat a, quat b, float t) {
    b = quat_dot(a, b) < 0 ? quat_negate(b) : b;
    return quat_unit(
        quat_of(lerp_f(a.x, b.x, t), lerp_f(a.y, b.y, t), lerp_f(a.z, b.z, t), lerp_f(a.w, b.w, t)));
}

static inline quat FORMULA(quat_slerp)(quat a, quat b, float t) {
    return quat_mul(a, quat_exp(v3_scale(quat_log(quat_mul(quat_inverse(a), b)), t)));
}

/* The rotation whose X, Y and Z axes are these, which are orthonormal and right-handed. */
static inline quat FORMULA(quat_from_axes)(vec3 x, vec3 y, vec3 z) {
    if (x.x + y.y + z.z > 0)
        return quat_unit(quat_of(y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z));
    if (x.x >= y.y && x.x >= z.z)
        return quat_unit(quat_of(1 + x.x - y.y - z.z, y.x + x.y, z.x + x.z, y.z - z.y));
    if (y.y >= z.z)
        return quat_unit(quat_of(y.x + x.y, 1 - x.x + y.y - z.z, z.y + y.z, z.x - x.z));
    return quat_unit(quat_of(z.x + x.z, z.y + y.z, 1 - x.x - y.y + z.z, x.y - y.x));
}

static inline mat3x4 FORMULA(mat_from_columns)(vec3 x, vec3 y, vec3 z, vec3 origin) {
    mat3x4 m = {{{x.x, y.x, z.x, origin.x}, {x.y, y.y, z.y, origin.y}, {x.z, y.z, z.z, origin.z}}};
    return m;
}

static inline mat3x4 mat_identity(void) {
    return mat_from_columns(v3(1, 0, 0), v3(0, 1, 0), v3(0, 0, 1), v3(0, 0, 0));
}
static inline vec3 FORMULA(mat_column)(const mat3x4 *m, int column) {
    return v3(m->m[0][column], m->m[1][column], m->m[2][column]);
}
static inline vec3 FORMULA(mat_origin)(const mat3x4 *m) {
    return mat_column(m, 3);
}

static inline vec3 FORMULA(mat_vector)(const mat3x4 *m, vec3 v) {
    return v3_along(v3_along(v3_scale(mat_column(m, 0), v.x), mat_column(m, 1), v.y), mat_column(m, 2), v.z);
}

static inline vec3 FORMULA(mat_point)(const mat3x4 *m, vec3 p) {
    return v3_add(mat_vector(m, p), mat_origin(m));
}

/* `b`, then `a`. */
static inline mat3x4 mat_mul(const mat3x4 *a, const mat3x4 *b) {
    mat3x4 product;
    for (int row = 0; row < 3; row++) {
        const float *left = a->m[row];
        const float shift[4] = {0, 0, 0, left[3]};
        for (int i = 0; i < 4; i++)
            product.m[row][i] = left[0] * b->m[0][i] + left[1] * b->m[1][i] + left[2] * b->m[2][i] + shift[i];
    }
    return product;
}

static inline float mat_determinant(const mat3x4 *m) {
    return v3_dot(mat_column(m, 0), v3_cross(mat_column(m, 1), mat_column(m, 2)));
}

/* A matrix with no inverse gives zeros. */
static inline mat3x4 mat_inverse(const mat3x4 *m) {
    float determinant = mat_determinant(m);
    float scale = fabsf(determinant) > 1e-36f ? 1 / determinant : 0;
    mat3x4 inverse;
    for (int i = 0; i < 3; i++) {
        vec3 row = v3_scale(v3_cross(mat_column(m, (i + 1) % 3), mat_column(m, (i + 2) % 3)), scale);
        inverse.m[i][0] = row.x;
        inverse.m[i][1] = row.y;
        inverse.m[i][2] = row.z;
        inverse.m[i][3] = -v3_dot(row, mat_origin(m));
    }
    return inverse;
}

static inline mat3x4 FORMULA(mat_rigid)(quat q, vec3 origin) {
    float x = 2 * q.x, y = 2 * q.y, z = 2 * q.z;
    return mat_from_columns(v3(1 - y * q.y - z * q.z, x * q.y + z * q.w, x * q.z - y * q.w),
                            v3(x * q.y - z * q.w, 1 - x * q.x - z * q.z, y * q.z + x * q.w),
                            v3(x * q.z + y * q.w, y * q.z - x * q.w, 1 - x * q.x - y * q.y), origin);
}

static inline mat3x4 mat_from_transform(const flinch_transform *t) {
    mat3x4 m = mat_rigid(t->rotation, t->translation);
    return mat_from_columns(v3_scale(mat_column(&m, 0), t->scale.x), v3_scale(mat_column(&m, 1), t->scale.y),
                            v3_scale(mat_column(&m, 2), t->scale.z), t->translation);
}

/* The matrix's rotation, with scale and shear left out. A mirroring is taken to be in X. */
static inline quat FORMULA(mat_rotation)(const mat3x4 *m) {
    vec3 y = v3_unit_or(mat_column(m, 1), v3(0, 1, 0));
    vec3 z = v3_unit_or(v3_flatten(mat_column(m, 2), y), v3_perpendicular(y));
    return quat_from_axes(v3_cross(y, z), y, z);
}

static inline flinch_transform mat_to_transform(const mat3x4 *m) {
    float x = v3_length(mat_column(m, 0));
    flinch_transform t = {
        mat_origin(m), mat_rotation(m),
        v3(mat_determinant(m) < 0 ? -x : x, v3_length(mat_column(m, 1)), v3_length(mat_column(m, 2)))};
    return t;
}

static inline flinch_transform transform_identity(void) {
    flinch_transform t = {v3(0, 0, 0), quat_identity(), v3(1, 1, 1)};
    return t;
}

#endif
