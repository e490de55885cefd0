/* What every part of Flinch shares: maths types, errors and the allocator.
 *
 * Conventions of the whole API:
 * - Angles are radians, times seconds, masses kilograms, impulses newton-seconds.
 * - MODEL SPACE is a character's own: metres, Y up, the root at the origin, before the character's scale.
 *   WORLD SPACE has the world's up axis and length unit. Both are right-handed.
 * - Start each `_def` from its `flinch_default_` function; zero is a value, never "the default". Start any
 *   other struct that has no such function from all zeros.
 * - A NULL `def` means the defaults, with NULL, FLINCH_NONE or zero for what the `flinch_default_` function
 *   asks for. Where those are not enough, the call fails just as it would with them.
 * - A function copies what it needs from a def and its arrays, unless it says that it borrows.
 * - A function that fails changes nothing.
 * - Structs grow into their `reserved` tail, which you leave as you got it. Enums grow at the end, so give
 *   each switch a default.
 * - Assets are immutable once made, and any number of threads may read them. */
#ifndef FLINCH_BASE_H
#define FLINCH_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#define FLINCH_VERSION_MAJOR 0
#define FLINCH_VERSION_MINOR 2
#define FLINCH_VERSION_PATCH 0

#if defined(_WIN32) && defined(FLINCH_BUILDING_SHARED)
#define FLINCH_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define FLINCH_API __attribute__((visibility("default")))
#else
#define FLINCH_API
#endif

/** The index of no joint, body, clip, montage or region. */
#define FLINCH_NONE (-1)

#ifdef __cplusplus
extern "C" {
#endif

typedef struct flinch_vec3 {
    float x, y, z;
} flinch_vec3;

/** A position in the world; doubles keep it exact far from the origin. */
typedef struct flinch_dvec3 {
    double x, y, z;
} flinch_dvec3;

typedef struct flinch_quat {
    float x, y, z, w;
} flinch_quat;

/** Scales, then rotates, then translates. */
typedef struct flinch_transform {
    flinch_vec3 translation;
    flinch_quat rotation;
    flinch_vec3 scale;
} flinch_transform;

/** An affine matrix, `m[row][column]`, for column vectors: column 3 is the translation. */
typedef struct flinch_mat3x4 {
    float m[3][4];
} flinch_mat3x4;

typedef enum flinch_up_axis {
    FLINCH_UP_Y = 0, /**< as in glTF; forward is +Z */
    FLINCH_UP_Z = 1  /**< as in Blender; forward is -Y */
} flinch_up_axis;

/* Enums are four bytes; this fails to compile under an option such as -fshort-enums. */
typedef char flinch_enums_are_four_bytes[sizeof(flinch_up_axis) == 4 ? 1 : -1];

/** Which kernels an asset runs on. */
typedef enum flinch_simd {
    FLINCH_SIMD_AUTO = 0,  /**< the best that this processor has */
    FLINCH_SIMD_SCALAR = 1 /**< plain C */
} flinch_simd;

typedef enum flinch_status {
    FLINCH_OK = 0,
    FLINCH_BAD_ARGUMENT = 1,
    FLINCH_OUT_OF_MEMORY = 2,
    FLINCH_NOT_FINITE = 3,
    FLINCH_OUT_OF_RANGE = 4,
    FLINCH_OVER_LIMIT = 5, /**< past a stated limit or capacity */
    FLINCH_STALE_ID = 6,
    FLINCH_IN_USE = 7,
    FLINCH_WRONG_STATE = 8, /**< not at this point of the frame, or not for a character in this state */
    FLINCH_UNSUPPORTED = 9,
    FLINCH_UNKNOWN_JOINT = 10,
    FLINCH_UNKNOWN_CLIP = 11,
    FLINCH_UNKNOWN_REGION = 12,
    FLINCH_BAD_ASSET = 13,
    FLINCH_BAD_FILE = 14,
    FLINCH_CANNOT_READ = 15,
    FLINCH_CANNOT_WRITE = 16,

    /* Montages */
    FLINCH_NO_MONTAGE = 100,
    FLINCH_UNKNOWN_SECTION = 101,
    FLINCH_UNKNOWN_NOTIFY = 102,
    FLINCH_BAD_RATE = 103,
    FLINCH_NOT_ACTIVE = 104, /**< the instance is already blending out */
    FLINCH_QUEUE_FULL = 105,

    /* Dent signals */
    FLINCH_NOT_PULSE = 200,
    FLINCH_NO_MESH = 201,
    FLINCH_BAD_MAGNITUDE = 202,
    FLINCH_BAD_RESPONSE = 203,
    FLINCH_BAD_POINT = 204,
    FLINCH_BAD_NORMAL = 205,
    FLINCH_ZERO_RADIUS = 206,
    FLINCH_OUT_OF_REACH = 207,
    FLINCH_INVALID_SHAPE = 208,
    FLINCH_SLOTS_FULL = 209,

    /* Ragdolls */
    FLINCH_NO_BODIES = 300, /**< the rig has no bodies, or none where they were asked for */
    FLINCH_DEGENERATE_BODY = 301,
    FLINCH_BAD_SCALE = 302,
    FLINCH_PHYSICS_FULL = 303, /**< the physics engine ran out of bodies, contacts or scratch memory */

    /* Snapshots and rollback */
    FLINCH_BAD_SNAPSHOT = 400,
    FLINCH_WRONG_RIG = 401
} flinch_status;

/** Why a call failed, in one line of UTF-8. Every `flinch_error *` parameter may be NULL. */
typedef struct flinch_error {
    flinch_status status;
    char message[508];
} flinch_error;

/** The game's allocator. With both functions NULL, the C library's is used. */
typedef struct flinch_allocator {
    /** Returns NULL on failure. `alignment` is a power of two, at most 64. */
    void *(*allocate)(void *user, size_t size, size_t alignment);
    void (*release)(void *user, void *memory);
    void *user;
    uint64_t reserved[2];
} flinch_allocator;

/** The status in lower case, without its prefix: "stale_id". The string is static. */
FLINCH_API const char *flinch_status_name(flinch_status status);

/** The linked library's version, as "major.minor.patch". The string is static. */
FLINCH_API const char *flinch_version(void);

/** What FLINCH_SIMD_AUTO means on this processor: "avx2", "neon", "wasm" or "scalar". It is static. */
FLINCH_API const char *flinch_simd_name(void);

#ifdef __cplusplus
}
#endif
#endif
