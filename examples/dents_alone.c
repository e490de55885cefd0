/* Dents on vertices that the game skins itself: no rig, world or physics. The skin is a square of 1 m. */
#include <flinch/skin.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    SIDE = 41,
    VERTICES = SIDE * SIDE,
    MIDDLE = VERTICES / 2
};

#define FRAME (1.0f / 60)

/* The game's own mesh, with one bone to a vertex. */
static flinch_vec3 bind_positions[VERTICES], positions[VERTICES], normals[VERTICES];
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

/* The game's animation and skinning: the one joint slides sideways. */
static flinch_mat3x4 animate_and_skin(float time) {
    flinch_mat3x4 joint = identity;
    joint.m[0][3] = time;
    for (int i = 0; i < VERTICES; i++) {
        positions[i] = (flinch_vec3){bind_positions[i].x + time, bind_positions[i].y, 0};
        normals[i] = (flinch_vec3){0, 0, 1};
    }
    return joint;
}

/* For the GPU, upload the block instead, and call flinch_dent_vertex from shaders/flinch_dent.glsl. */
static void dent_skin(const flinch_dents *dents, const flinch_region_set *regions,
                      const flinch_mat3x4 *joints) {
    flinch_dent_block block;
    require(flinch_dents_block(dents, regions, joints, 1, &block));
    flinch_dent_vertices_def def = flinch_default_dent_vertices_def(&block);
    def.vertex_count = VERTICES;
    def.influences = 1;
    def.bone_indices = bones;
    def.bone_weights = weights;
    def.positions = &positions->x;
    def.normals = &normals->x;
    require(flinch_dent_vertices(&def));
}

int main(void) {
    make_square();
    flinch_skeleton *skeleton = describe_skeleton();
    flinch_mesh *mesh = describe_mesh(skeleton);
    flinch_region_set *regions = describe_regions(mesh);
    flinch_dents *dents = flinch_dents_init(regions, malloc(flinch_dents_size(regions)));

    flinch_mat3x4 joint = animate_and_skin(0);
    flinch_dent_signal blow = flinch_default_dent_signal();
    blow.point = positions[MIDDLE];
    blow.normal = normals[MIDDLE];
    blow.joint = 0;
    require(flinch_dents_hit(dents, regions, &joint, FLINCH_NONE, &blow, &error));

    float deepest = 0;
    for (int frame = 1; flinch_dents_live(dents); frame++) {
        require(flinch_dents_advance(dents, FRAME, FRAME));
        joint = animate_and_skin((float)frame * FRAME);
        dent_skin(dents, regions, &joint);
        float ring = 0;
        for (int i = 0; i < VERTICES; i++)
            ring = fmaxf(ring, positions[i].z);
        deepest = fmaxf(deepest, -positions[MIDDLE].z);
        printf("%.3f s  dent %4.1f mm  ring %4.1f mm\n", (double)((float)frame * FRAME),
               1e3 * (double)fabsf(positions[MIDDLE].z), 1e3 * (double)ring);
    }

    /* The region's radius, times effect_radius, max_dent_depth and impact. */
    float expected = flinch_region_set_info(regions, 0)->radius * 0.55f * 0.15f * 1.5f;
    free(dents);
    flinch_region_set_destroy(regions);
    flinch_mesh_destroy(mesh);
    flinch_skeleton_destroy(skeleton);
    return fabsf(deepest - expected) < 1e-4f && positions[MIDDLE].z == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
