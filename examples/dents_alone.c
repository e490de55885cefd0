/* Dents on vertices that the game skins itself: no rig, world or physics. */
#include "square_skin.h"

#include <flinch/skin.h>

#include <math.h>

#define FRAME (1.0f / 60)

static flinch_vec3 positions[VERTICES], normals[VERTICES];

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

/* dent_shader/ does the same on the GPU. */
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
    square skin = struck_square();
    float deepest = 0;
    for (int frame = 1; flinch_dents_live(skin.dents); frame++) {
        require(flinch_dents_advance(skin.dents, FRAME, FRAME));
        flinch_mat3x4 joint = animate_and_skin((float)frame * FRAME);
        dent_skin(skin.dents, skin.regions, &joint);
        float ring = 0;
        for (int i = 0; i < VERTICES; i++)
            ring = fmaxf(ring, positions[i].z);
        deepest = fmaxf(deepest, -positions[MIDDLE].z);
        printf("%.3f s  dent %4.1f mm  ring %4.1f mm\n", (double)((float)frame * FRAME),
               1e3 * (double)fabsf(positions[MIDDLE].z), 1e3 * (double)ring);
    }
    free_square(skin);
    return fabsf(deepest - skin.full_depth) < 1e-4f && positions[MIDDLE].z == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
