#include "bearing.h"

#include "flinch/skin.h"
#include "ragdoll/pose_intent.h"

#define TOUCHING 0.005f
#define BEARING 0.03f   /* flesh gives this much */
#define LOOK_AHEAD 0.3f /* s */

vec3 *skin_of(const stage *on, int32_t *count) {
    flinch_draw_data draw = flinch_character_draw_data(on->world, on->actor);
    *count = flinch_mesh_data(on->rig->info.mesh)->vertex_count;
    vec3 *skin = calloc((size_t)*count, sizeof *skin);
    check(skin, "no memory");
    flinch_skin_def def = flinch_default_skin_def(on->rig->info.mesh);
    def.skinning = draw.skinning;
    def.positions = &skin->x;
    check_ok(flinch_skin(&def));
    for (int32_t v = 0; v < *count; v++)
        skin[v] = v3_add(to_floats(draw.position), mat_vector(&draw.to_world, skin[v]));
    return skin;
}

static int32_t body_of(const flinch_rig *rig, int32_t vertex) {
    const flinch_mesh_def *mesh = flinch_mesh_data(rig->info.mesh);
    return flinch_rig_joint_body(rig,
                                 mesh->bones[mesh->bone_indices[(ptrdiff_t)vertex * mesh->influences]].joint);
}

static vec3 centre_of_mass(const stage *on) {
    flinch_draw_data draw = flinch_character_draw_data(on->world, on->actor);
    vec3 centre = v3(0, 0, 0);
    for (int32_t b = 0; b < on->rig->info.body_count; b++) {
        const flinch_physics_body *shape = &on->rig->bodies[b].shape;
        centre = v3_along(centre, body_place(on->rig, draw.joints, b, body_center(shape)),
                          shape->mass / on->rig->info.mass);
    }
    return v3_add(to_floats(draw.position), mat_vector(&draw.to_world, centre));
}

/* How far the point is outside the hull of the skin that is under `height`. */
static float outside_support(const vec3 *skin, int32_t count, float height, vec3 point) {
    float outside = 0;
    for (int32_t i = 0; i < 24; i++) {
        vec3 way = quat_rotate(quat_about(MODEL_UP, (float)i * PI_F / 12), FORWARD);
        float nearest = INFINITY;
        for (int32_t v = 0; v < count; v++)
            nearest = skin[v].y < height ? min_f(nearest, v3_dot(v3_sub(point, skin[v]), way)) : nearest;
        outside = max_f(outside, nearest);
    }
    return outside;
}

/* An end slides by what the stillest of its skin on the ground moves, summed until it lifts. */
static float watch_ends(const flinch_rig *rig, const vec3 *before, const vec3 *skin, int32_t count,
                        float height, vec3 *drifts) {
    vec3 least[FLINCH_MAX_BODIES];
    for (int32_t b = 0; b < FLINCH_MAX_BODIES; b++)
        least[b] = v3(INFINITY, 0, 0);
    for (int32_t v = 0; v < count; v++) {
        vec3 moved = v3_flatten(v3_sub(skin[v], before[v]), MODEL_UP);
        if (max_f(skin[v].y, before[v].y) < height && v3_length(moved) < v3_length(least[body_of(rig, v)]))
            least[body_of(rig, v)] = moved;
    }
    float slide = 0;
    for (int32_t b = 0; b < rig->info.body_count; b++) {
        flinch_limb_kind kind = limb_kind_of(rig, b);
        bool is_end =
            rig->bodies[b].below == body_bit(b) && (kind == FLINCH_LIMB_LEG || kind == FLINCH_LIMB_ARM);
        drifts[b] = is_end && v3_finite(least[b]) ? v3_add(drifts[b], least[b]) : v3(0, 0, 0);
        slide = max_f(slide, v3_length(drifts[b]));
    }
    return slide;
}

static float shake_of(const figure_points *first, const figure_points *second, const figure_points *third) {
    float shake = 0;
    for (int32_t j = 0; j < first->count; j++) {
        vec3 out = v3_sub(second->at[j], first->at[j]), back = v3_sub(third->at[j], second->at[j]);
        shake = v3_dot(out, back) < 0 ? max_f(shake, min_f(v3_length(out), v3_length(back))) : shake;
    }
    return shake;
}

void bearing_watch(stage *on, float ground, bearing *worst) {
    figure_points joints = points_of(on, on->actor);
    float size = extent_of(on->rig) / 1.8f, last_move = 0;
    for (int frame = 0; info_of(on, on->actor).state != FLINCH_STATE_GETTING_UP; frame++) {
        check_below(frame, 600);
        figure_points now = points_of(on, on->actor);
        last_move = widest_gap(&joints, &now);
        joints = now;
        stage_step(on, FRAME);
    }
    int32_t count;
    bool gathers = true;
    figure_points earlier = joints;
    vec3 *before = skin_of(on, &count), drifts[FLINCH_MAX_BODIES] = {{0}}, centre = centre_of_mass(on);
    for (int frame = 0; info_of(on, on->actor).state == FLINCH_STATE_GETTING_UP; frame++) {
        check_below(frame, 900);
        vec3 *skin = skin_of(on, &count), now = centre_of_mass(on);
        float lowest = INFINITY, hips = INFINITY;
        for (int32_t v = 0; v < count; v++) {
            lowest = min_f(lowest, skin[v].y - ground);
            hips = body_of(on->rig, v) == 0 ? min_f(hips, skin[v].y - ground) : hips;
        }
        worst->sink = max_f(worst->sink, -lowest / size);
        worst->gap = max_f(worst->gap, lowest / size);
        flinch_body_info first;
        check_ok(flinch_ragdoll_query_body(on->world, on->actor, 0, &first));
        if (gathers && first.weight == 0 && is_creature(on->rig))
            memset(drifts, 0, sizeof drifts);
        gathers = first.weight > 0;
        float *slide = gathers ? &worst->scuff : &worst->slide;
        *slide =
            max_f(*slide, watch_ends(on->rig, before, skin, count, ground + TOUCHING * size, drifts) / size);
        if (hips > 2 * BEARING * size && !gathers) {
            float height = ground + BEARING * size;
            vec3 ahead = v3_along(now, v3_sub(now, centre), LOOK_AHEAD / (float)FRAME);
            worst->overhang = max_f(worst->overhang, min_f(outside_support(skin, count, height, now),
                                                           outside_support(skin, count, height, ahead)) /
                                                         size);
        }
        figure_points points = points_of(on, on->actor);
        float move = widest_gap(&joints, &points);
        worst->pop = max_f(worst->pop, (move - last_move) / size);
        worst->seconds = max_f(worst->seconds, (float)(frame * FRAME));
        last_move = move;
        worst->shake = max_f(worst->shake, shake_of(&earlier, &joints, &points) / size);
        earlier = joints;
        joints = points;
        centre = now;
        free(before);
        before = skin;
        stage_step(on, FRAME);
    }
    free(before);
}
