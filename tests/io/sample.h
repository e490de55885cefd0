/* Small glTF files made in memory, for the tests and as seeds for fuzzing. JSON here is written with single
 * quotes. */
#ifndef FLINCH_TESTS_SAMPLE_H
#define FLINCH_TESTS_SAMPLE_H

#include "base/error.h"
#include "flinch/io.h"
#include "support/check.h"

#include <jansson.h>

enum {
    BYTE = 5120,
    UNSIGNED_BYTE = 5121,
    SHORT = 5122,
    UNSIGNED_SHORT = 5123,
    UNSIGNED_INT = 5125,
    FLOAT = 5126
};

typedef struct sample {
    json_t *root;
    size_t size;
    uint8_t data[12288];
} sample;

/* Two joints under an armature: "upper" at y = 1 and "lower" at y = 2, with two vertices at y = 1 on the
 * first and two at y = 3 on the second, at x = 0 and 1. The clip "bend" turns "lower" 90 degrees about Z in 1
 * s. Accessors: 0 positions, 1 joints, 2 weights, 3 indices, 4 inverse binds, 5 times, 6 rotations. */
sample sample_limb(void);
#define PRIMITIVE "meshes/0/primitives/0"
#define ATTRIBUTE PRIMITIVE "/attributes/"

/* The limb, saved in another way that changes none of its poses. */
typedef struct sample_variant {
    const char *name;
    void (*apply)(sample *file);
} sample_variant;

extern const sample_variant sample_variants[];
extern const int32_t sample_variant_count;
sample sample_named(const char *name);
/* The PNG of the "textured" variant: one white pixel. */
extern const uint8_t sample_picture[67];

/* Sets the value at a path such as "nodes/1/name". An index one past the end appends; "null" removes. */
PRINTF_LIKE(3, 4) void sample_set(sample *file, const char *path, const char *format, ...);
/* Each gives the index of what it adds. Integers are normalised if `type` starts with '~'. */
int32_t sample_view(sample *file, const void *data, size_t size);
int32_t sample_accessor(sample *file, int32_t component, const char *type, int32_t count, const void *data);

/* These use the sample up. The caller frees the bytes. */
flinch_file sample_glb(sample *file);
flinch_status sample_try(sample *file, flinch_model **model, flinch_error *error);
flinch_model *sample_load(sample *file);

/* A joint's position, and a vertex's by its number in the file. A clip of FLINCH_NONE is the rest pose. */
vec3 joint_at(const flinch_model *model, int32_t clip, float time, const char *name);
vec3 vertex_at(const flinch_model *model, int32_t clip, float time, int32_t vertex);
#define check_at(got, x, y, z) check_below(v3_distance(got, v3(x, y, z)), 2e-3f)

/* Checks the limb's vertices at rest and at the end of `clip`. */
void check_limb(const flinch_model *model, int32_t clip);

/* For a test program's group: a fresh working folder, removed with all that is in it. */
int enter_scratch_folder(void **state);
int leave_scratch_folder(void **state);
void write_file(const char *path, const void *bytes, size_t size);

#endif
