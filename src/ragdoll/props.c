#include "ragdoll/props.h"

#include "asset/mesh.h"

#define LARGEST_HAND 0.25f /* of the height */

bool flinch_joint_is_under(const flinch_rig *rig, int32_t joint, int32_t top) {
    const int32_t *parents = flinch_skeleton_data(rig->info.skeleton)->parents;
    while (joint > top)
        joint = parents[joint];
    return joint == top;
}

static vec3 corner_of(const flinch_mesh *mesh, const mesh_node *tree, int32_t corner) {
    uint32_t triangle = mesh->sorted_triangles[tree->first + corner / 3];
    return v3_at(mesh->data.positions, mesh->data.indices[3 * triangle + (uint32_t)(corner % 3)]);
}

/* By the trees that the surface queries cull with, one for each bone's triangles. */
bool flinch_prop_bounds(const placed_rig *placed, int32_t joint, body_frame frame, bool exact, vec3 *low,
                        vec3 *high) {
    const flinch_mesh *mesh = placed->rig->info.mesh;
    *low = v3(INFINITY, INFINITY, INFINITY);
    *high = v3_scale(*low, -1);
    for (int32_t n = 0; mesh && n < mesh->node_count; n += mesh->nodes[n].size) {
        const mesh_node *tree = &mesh->nodes[n];
        uint32_t vertex = mesh->data.indices[3 * mesh->sorted_triangles[tree->first]];
        uint16_t bone = mesh->data.bone_indices[vertex * (size_t)mesh->data.influences];
        bool hidden = v3_length(mat_column(&placed->skinning[bone], 0)) <= HIDDEN_SCALE;
        if (hidden || !flinch_joint_is_under(placed->rig, mesh->data.bones[bone].joint, joint))
            continue;
        for (int32_t i = 0; i < (exact ? 3 * tree->count : 8); i++) {
            vec3 corner = mat_point(
                &placed->skinning[bone],
                exact ? corner_of(mesh, tree, i)
                      : v3_add(tree->center,
                               v3_mul(tree->half_size, v3(i & 1 ? 1 : -1, i & 2 ? 1 : -1, i & 4 ? 1 : -1))));
            corner = quat_rotate(quat_inverse(frame.rotation), v3_sub(corner, frame.position));
            *low = v3_min(*low, corner);
            *high = v3_max(*high, corner);
        }
    }
    return low->x <= high->x;
}

body_set flinch_hands_with_props(const placed_rig *placed) {
    const flinch_rig *rig = placed->rig;
    body_set hands = 0;
    for (const rig_limb *arm = rig->limbs; arm < rig->limbs + rig->limb_count; arm++) {
        vec3 low, high;
        if (arm->kind != LIMB_ARM || arm->end < 0 ||
            !flinch_prop_bounds(placed, rig->bodies[arm->end].joint, shown_frame(placed, arm->end), false,
                                &low, &high))
            continue;
        vec3 size = v3_sub(high, low);
        if (max_f(size.x, max_f(size.y, size.z)) > LARGEST_HAND * rig->info.height)
            hands |= body_bit(arm->end);
    }
    return hands;
}
