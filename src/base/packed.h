/* For maths.h alone. WebAssembly passes a struct through memory, which takes several instructions at each
 * call. So code that is built for size calls a formula with each vec3 and quat packed into one SIMD value, by
 * a wrapper of the formula's own name. The arithmetic is still maths.h's, compiled in packed_wasm.c. */
#ifndef FLINCH_BASE_PACKED_H
#define FLINCH_BASE_PACKED_H

#define FORMULA(name) name##_formula
#define FOLDED __attribute__((always_inline))

/* In a struct, so that a vec3's last lane may be left unset. */
typedef struct four_lanes {
    float lanes __attribute__((vector_size(16)));
} four_lanes;

typedef const mat3x4 *mat3x4_at;

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are types and lists of parameters */
#define PASS(type, as)                                                                                       \
    typedef as packed_##type;                                                                                \
    static inline FOLDED as pack_##type(type value) {                                                        \
        as packed;                                                                                           \
        memcpy(&packed, &value, sizeof(type));                                                               \
        return packed;                                                                                       \
    }                                                                                                        \
    static inline FOLDED type unpack_##type(as packed) {                                                     \
        type value;                                                                                          \
        memcpy(&value, &packed, sizeof(type));                                                               \
        return value;                                                                                        \
    }

PASS(vec3, four_lanes)
PASS(quat, four_lanes)
PASS(_Bool, _Bool)
PASS(int, int)
PASS(float, float)
PASS(dvec3, dvec3)
PASS(mat3x4, mat3x4)
PASS(mat3x4_at, mat3x4_at)

#ifdef PACKED_DEFINITIONS
#define PACKED_BODY(...)                                                                                     \
    { return __VA_ARGS__; }
#else
#define PACKED_BODY(...) ;
#endif

#define PACKED(R, name, plain, packed, packing, unpacking)                                                   \
    static inline FOLDED R FORMULA(name) plain;                                                              \
    __attribute__((pure, noinline)) packed_##R flinch_packed_##name packed;                                  \
    static inline FOLDED R name plain {                                                                      \
        return unpack_##R(flinch_packed_##name packing);                                                     \
    }                                                                                                        \
    packed_##R flinch_packed_##name packed PACKED_BODY(pack_##R(FORMULA(name) unpacking))
#define PACKED1(R, name, A) PACKED(R, name, (A a), (packed_##A a), (pack_##A(a)), (unpack_##A(a)))
#define PACKED2(R, name, A, B)                                                                               \
    PACKED(R, name, (A a, B b), (packed_##A a, packed_##B b), (pack_##A(a), pack_##B(b)),                    \
           (unpack_##A(a), unpack_##B(b)))
#define PACKED3(R, name, A, B, C)                                                                            \
    PACKED(R, name, (A a, B b, C c), (packed_##A a, packed_##B b, packed_##C c),                             \
           (pack_##A(a), pack_##B(b), pack_##C(c)), (unpack_##A(a), unpack_##B(b), unpack_##C(c)))
#define PACKED4(R, name, A, B, C, D)                                                                         \
    PACKED(R, name, (A a, B b, C c, D d), (packed_##A a, packed_##B b, packed_##C c, packed_##D d),          \
           (pack_##A(a), pack_##B(b), pack_##C(c), pack_##D(d)),                                             \
           (unpack_##A(a), unpack_##B(b), unpack_##C(c), unpack_##D(d)))
/* NOLINTEND(bugprone-macro-parentheses) */

/* The result, the name and the parameters of each FORMULA. */
PACKED2(vec3, v3_add, vec3, vec3)
PACKED2(vec3, v3_sub, vec3, vec3)
PACKED2(vec3, v3_mul, vec3, vec3)
PACKED2(vec3, v3_scale, vec3, float)
PACKED3(vec3, v3_along, vec3, vec3, float)
PACKED3(vec3, v3_lerp, vec3, vec3, float)
PACKED2(vec3, v3_min, vec3, vec3)
PACKED2(vec3, v3_max, vec3, vec3)
PACKED2(float, v3_dot, vec3, vec3)
PACKED1(float, v3_length, vec3)
PACKED2(float, v3_distance, vec3, vec3)
PACKED1(_Bool, v3_finite, vec3)
PACKED2(vec3, v3_cross, vec3, vec3)
PACKED2(vec3, v3_unit_or, vec3, vec3)
PACKED2(vec3, v3_limit, vec3, float)
PACKED2(vec3, v3_flatten, vec3, vec3)
PACKED1(vec3, v3_perpendicular, vec3)
PACKED3(vec3, nearest_on_segment, vec3, vec3, vec3)
PACKED2(dvec3, dv3_add, dvec3, vec3)
PACKED2(vec3, dv3_sub, dvec3, dvec3)
PACKED1(quat, quat_inverse, quat)
PACKED1(quat, quat_negate, quat)
PACKED2(float, quat_dot, quat, quat)
PACKED1(_Bool, quat_finite, quat)
PACKED2(quat, quat_mul, quat, quat)
PACKED1(quat, quat_unit, quat)
PACKED2(vec3, quat_rotate, quat, vec3)
PACKED2(quat, quat_about, vec3, float)
PACKED1(quat, quat_exp, vec3)
PACKED1(quat, quat_from_turn, vec3)
PACKED1(vec3, quat_log, quat)
PACKED2(quat, quat_between, vec3, vec3)
PACKED3(quat, quat_nlerp, quat, quat, float)
PACKED3(quat, quat_slerp, quat, quat, float)
PACKED3(quat, quat_from_axes, vec3, vec3, vec3)
PACKED4(mat3x4, mat_from_columns, vec3, vec3, vec3, vec3)
PACKED2(vec3, mat_column, mat3x4_at, int)
PACKED1(vec3, mat_origin, mat3x4_at)
PACKED2(vec3, mat_vector, mat3x4_at, vec3)
PACKED2(vec3, mat_point, mat3x4_at, vec3)
PACKED2(mat3x4, mat_rigid, quat, vec3)
PACKED1(quat, mat_rotation, mat3x4_at)

#endif
