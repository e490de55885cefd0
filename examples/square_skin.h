/* What the two dent examples share: a game's own mesh, a square of 1 m, and how it is described to Flinch. */
#ifndef SQUARE_SKIN_H
#define SQUARE_SKIN_H

#include <flinch/dent.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    SIDE = 41,
    VERTICES = SIDE * SIDE,
    MIDDLE = VERTICES / 2
};

/* The game's own mesh, with one bone to a vertex. */
static flinch_vec3 bind_positions[VERTICES];
static uint16_t bones[VERTICES];
static float weights[VERTICES];
static uint32_t indices[(SIDE - 1) * (SIDE - 1) * 6];

static const flinch_mat3x4 identity = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
static flinch_error error;

static void require(flinch_status status) {
    if (status == FLINCH_OK)
        return;
    (void)fprintf(stderr, "%s: %s\n", flinch_status_name(status), error.message);
    exit(EXIT_FAILURE);
}

static void make_square(void) {
    uint32_t *next = indices;
    for (uint32_t i = 0; i < VERTICES; i++) {
        uint32_t column = i % SIDE, row = i / SIDE;
        bind_positions[i] =
            (flinch_vec3){(float)column / (SIDE - 1) - 0.5f, (float)row / (SIDE - 1) - 0.5f, 0};
        weights[i] = 1;
        if (column + 1 == SIDE || row + 1 == SIDE)
            continue;
        memcpy(next, (uint32_t[]){i, i + 1, i + SIDE, i + 1, i + SIDE + 1, i + SIDE}, 6 * sizeof *next);
        next += 6;
    }
}

static flinch_skeleton *describe_skeleton(void) {
    flinch_skeleton_def def = flinch_default_skeleton_def();
    def.joint_count = 1;
    def.names = (const char *const[]){"spine"};
    def.parents = (const int32_t[]){FLINCH_NONE};
    def.rest = &(flinch_transform){.rotation = {.w = 1}, .scale = {1, 1, 1}};
    flinch_skeleton *skeleton = NULL;
    require(flinch_skeleton_create(&def, &skeleton, &error));
    return skeleton;
}

/* Flinch measures regions on this copy, and never has to skin it. */
static flinch_mesh *describe_mesh(const flinch_skeleton *skeleton) {
    flinch_mesh_def def = flinch_default_mesh_def(skeleton);
    def.bones = &(flinch_bone){.joint = 0, .inverse_bind = identity};
    def.bone_count = 1;
    def.vertex_count = VERTICES;
    def.positions = &bind_positions->x;
    def.influences = 1;
    def.bone_indices = bones;
    def.bone_weights = weights;
    def.index_count = sizeof indices / sizeof *indices;
    def.indices = indices;
    flinch_mesh *mesh = NULL;
    require(flinch_mesh_create(&def, &mesh, &error));
    return mesh;
}

static flinch_region_set *describe_regions(const flinch_mesh *mesh) {
    flinch_region_def belly = flinch_default_region_def("belly");
    belly.joints = (const char *const[]){"spine"};
    belly.joint_count = 1;
    belly.dent.impact = 1.5f;
    flinch_region_set_def def = flinch_default_region_set_def(mesh);
    def.regions = &belly;
    def.region_count = 1;
    flinch_region_set *regions = NULL;
    require(flinch_region_set_create(&def, &regions, &error));
    return regions;
}

typedef struct square {
    flinch_skeleton *skeleton;
    flinch_mesh *mesh;
    flinch_region_set *regions; /* these three serve every character with this mesh */
    flinch_dents *dents;        /* and this is one character's */
    float full_depth;
} square;

/* The square, just struck in the middle. */
static square struck_square(void) {
    make_square();
    square made = {.skeleton = describe_skeleton()};
    made.mesh = describe_mesh(made.skeleton);
    made.regions = describe_regions(made.mesh);
    made.dents = flinch_dents_init(made.regions, malloc(flinch_dents_size(made.regions)));
    /* The region's radius, times effect_radius, max_dent_depth and impact. */
    made.full_depth = flinch_region_set_info(made.regions, 0)->radius * 0.55f * 0.15f * 1.5f;

    flinch_dent_signal blow = flinch_default_dent_signal();
    blow.point = bind_positions[MIDDLE];
    blow.normal = (flinch_vec3){0, 0, 1};
    blow.joint = 0;
    require(flinch_dents_hit(made.dents, made.regions, &identity, FLINCH_NONE, &blow, &error));
    return made;
}

static void free_square(square made) {
    free(made.dents);
    flinch_region_set_destroy(made.regions);
    flinch_mesh_destroy(made.mesh);
    flinch_skeleton_destroy(made.skeleton);
}

#endif
