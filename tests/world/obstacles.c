#include "obstacles.h"

#define FLOOR_ROW 41 /* points, a metre apart */

static void add_box(obstacles *made, quat turn, vec3 center, vec3 size, float tilt) {
    flinch_box *box = &made->boxes[made->count++];
    *box = (flinch_box){.center = to_doubles(quat_rotate(turn, center)),
                        .rotation = quat_mul(turn, quat_about(v3(1, 0, 0), tilt)),
                        .size = size};
}

static obstacles lay_out(uint64_t *seed) {
    obstacles made = {0};
    float yaw = random_between(seed, 0, 2 * PI_F);
    for (int side = 0; side < 3; side++) {
        quat turn = quat_about(v3(0, 1, 0), yaw + (float)side * 2 * PI_F / 3);
        float near = random_between(seed, 0.9f, 1.6f), slope = random_between(seed, 0.15f, 0.55f);
        int32_t kind = random_below(seed, 4);
        for (int step = 0; step < 5 && kind == 0; step++)
            add_box(&made, turn, v3(0, 0.085f + 0.17f * (float)step, near + 1.5f + 0.14f * (float)step),
                    v3(3, 0.17f, 3 - 0.28f * (float)step), 0);
        if (kind == 1)
            add_box(&made, turn, v3(0, 2 * sinf(slope) - cosf(slope), near + 2 * cosf(slope) + sinf(slope)),
                    v3(3, 2, 4), -slope);
        else if (kind == 2)
            add_box(&made, turn, v3(0, 1.5f, near + 0.1f), v3(5, 3, 0.2f), 0);
        else if (kind == 3)
            add_box(&made, turn, v3(0, 0.75f, near + 0.5f), v3(1.6f, 0.1f, 1), 0);
    }
    return made;
}

obstacles obstacles_build_mesh(stage *on, uint64_t *seed) {
    static const uint32_t faces[] = {0, 4, 2, 6, 2, 4, 1, 3, 5, 7, 5, 3, 0, 1, 4, 5, 4, 1,
                                     2, 6, 3, 7, 3, 6, 0, 2, 1, 3, 1, 2, 4, 5, 6, 7, 6, 5};
    static vec3 points[FLOOR_ROW * FLOOR_ROW + 8 * MAX_OBSTACLES];
    static uint32_t indices[6 * FLOOR_ROW * FLOOR_ROW + 36 * MAX_OBSTACLES];
    obstacles made = lay_out(seed);
    flinch_shape_def mesh = {FLINCH_SHAPE_MESH, .points = points, .indices = indices};
    for (uint32_t i = 0; i < FLOOR_ROW * FLOOR_ROW; i++) {
        uint32_t column = i % FLOOR_ROW, row = i / FLOOR_ROW;
        const uint32_t cell[] = {i, i + FLOOR_ROW, i + 1, i + FLOOR_ROW + 1, i + 1, i + FLOOR_ROW};
        points[mesh.point_count++] = v3((float)column - FLOOR_ROW / 2.0f, 0, (float)row - FLOOR_ROW / 2.0f);
        for (int k = 0; k < 6 && column + 1 < FLOOR_ROW && row + 1 < FLOOR_ROW; k++)
            indices[mesh.index_count++] = cell[k];
    }
    for (const flinch_box *box = made.boxes; box < made.boxes + made.count; box++) {
        for (int k = 0; k < 36; k++)
            indices[mesh.index_count++] = (uint32_t)mesh.point_count + faces[k];
        for (int k = 0; k < 8; k++) {
            vec3 corner =
                v3_mul(box->size, v3(k & 1 ? 0.5f : -0.5f, k & 2 ? 0.5f : -0.5f, k & 4 ? 0.5f : -0.5f));
            points[mesh.point_count++] = v3_add(to_floats(box->center), quat_rotate(box->rotation, corner));
        }
    }
    stage_add_prop(on, mesh, v3(0, 0, 0), v3(0, 0, 0), 0, 0);
    return made;
}

obstacles obstacles_build(stage *on, uint64_t *seed) {
    obstacles made = lay_out(seed);
    uint32_t id;
    for (int32_t i = 0; i < made.count; i++)
        check_ok(on->physics.add_box(on->physics.context, &made.boxes[i], &id));
    return made;
}

/* By the boxes' own geometry, not by the engine's queries, which the get-up itself relies on. */
static float distance_to_box(const flinch_box *box, dvec3 point) {
    vec3 local = quat_rotate(quat_inverse(box->rotation), dv3_sub(point, box->center)),
         half = v3_scale(box->size, 0.5f);
    return v3_distance(local, v3_min(v3_max(local, v3_scale(half, -1)), half));
}

float capsule_overlap(const obstacles *around, flinch_character_info info) {
    float low = info.capsule_radius + 0.12f * info.height, high = info.height - info.capsule_radius;
    float least = info.capsule_radius;
    for (const flinch_box *box = around->boxes; box < around->boxes + around->count; box++) {
        if (distance_to_box(box, dv3_add(info.root.position, v3(0, 0.05f, 0))) == 0)
            return info.capsule_radius;
        for (int i = 0; i <= 16; i++) {
            vec3 up = v3(0, lerp_f(low, high, (float)i / 16), 0);
            least = min_f(least, distance_to_box(box, dv3_add(info.root.position, up)));
        }
    }
    return info.capsule_radius - least;
}

float clearance_of(const obstacles *around, vec3 point) {
    float least = point.y;
    for (const flinch_box *box = around->boxes; box < around->boxes + around->count; box++) {
        vec3 local = quat_rotate(quat_inverse(box->rotation), dv3_sub(to_doubles(point), box->center));
        vec3 out = v3_along(v3(fabsf(local.x), fabsf(local.y), fabsf(local.z)), box->size, -0.5f);
        float deepest = max_f(out.x, max_f(out.y, out.z));
        least = min_f(least, deepest < 0 ? deepest : distance_to_box(box, to_doubles(point)));
    }
    return least;
}
