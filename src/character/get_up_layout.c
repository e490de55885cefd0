/* Where a get-up is played: as the body lies, clear of walls, and on something. Sizes are fractions of the
 * height. */
#include "character/get_up.h"

#define WALL_HEIGHT 0.3f /* what is lower, such as stairs, can be lain on */
#define WALL_MARGIN 1.15f
#define TURNS 9
#define TURN_DEGREES 20.0f
#define DEEPEST_SUPPORT 0.22f /* what is further down bears nothing */
#define EDGE_STEPS 6
#define STANCE_RADIUS 0.11f
#define CAPSULE_MARGIN 1.03f /* so that the rounding in a root's path leaves the capsule clear */

/* The root that puts the clip's anchor over `ground`, turned by `yaw`. */
static root_frame lay_out(const character *self, const get_up_choice *choice, dvec3 ground, float yaw) {
    root_frame root = root_at(self, ground, self->state.heading + yaw * scale_handedness(self->state.scale));
    root.position = point_to_physics(&root, v3_scale(v3_flatten(choice->anchor, MODEL_UP), -1));
    return root;
}

/* How far a point that is `reach` from supported `ground` is past an edge: the move back onto it. */
static vec3 edge_push(const character *self, dvec3 ground, vec3 reach) {
    scenery around = scenery_of(self);
    for (int32_t step = 0; step < EDGE_STEPS; step++) {
        vec3 push = v3_scale(reach, -(float)step / EDGE_STEPS), out = v3_add(reach, push);
        float slope = 0.4f * v3_length(out), depth = DEEPEST_SUPPORT * height_of(self) / 2;
        dvec3 point = dv3_add(ground, out);
        if (flinch_scenery_ground(&around, point, depth + slope, depth + slope).found ||
            flinch_scenery_overlaps(&around, point, v3(0, 0, 0), 0.1f * depth))
            return push;
    }
    return v3(0, 0, 0); /* it lies on next to nothing, and no shift would help */
}

static vec3 longer(vec3 a, vec3 b) {
    return v3_length(b) > v3_length(a) ? b : a;
}

/* The furthest that the clip's first frame lies in a wall, or that its feet or its stance lie past an edge,
 * as the move that takes it back. */
static vec3 misplacement(const character *self, const get_up_choice *choice, const root_frame *root,
                         dvec3 ground) {
    const flinch_rig *rig = self->rig;
    dvec3 from = dv3_add(ground, v3_scale(self->world->up, WALL_HEIGHT * height_of(self)));
    scenery around = scenery_of(self);
    vec3 deepest = v3(0, 0, 0);
    for (int32_t b = 1; b < rig->info.body_count; b++) {
        flinch_limb_kind kind = limb_kind_of(rig, b);
        /* A tail or a wing may lie over an edge, and is not worth moving the whole creature for. */
        if (rig->bodies[b].below != body_bit(b) || kind == FLINCH_LIMB_TAIL || kind == FLINCH_LIMB_WING)
            continue;
        vec3 tip = body_point(choice->first.body[b], body_center(&rig->bodies[b].shape));
        vec3 reach = vector_to_physics(root, v3_flatten(v3_sub(tip, choice->anchor), MODEL_UP));
        deepest = longer(deepest, flinch_scenery_wall_push(&around, from, v3_scale(reach, WALL_MARGIN)));
        if (kind != FLINCH_LIMB_NECK && !choice->crawls)
            deepest = longer(deepest, edge_push(self, ground, reach));
    }
    for (int32_t i = 0; i < 4 && rig->info.humanoid && !choice->crawls; i++) {
        vec3 out = v3_scale(i % 2 ? v3(1, 0, 0) : v3(0, 0, 1),
                            (i < 2 ? STANCE_RADIUS : -STANCE_RADIUS) * rig->info.height);
        vec3 foot = v3_flatten(v3_sub(v3_add(choice->travel, out), choice->anchor), MODEL_UP);
        deepest = longer(deepest, edge_push(self, ground, vector_to_physics(root, foot)));
    }
    return deepest;
}

/* A body that lies curled up against a wall would stretch out into it. So the clip is turned along the wall,
 * or moved off it, whichever moves the body least. An edge is treated likewise. */
root_frame flinch_get_up_lay_out(const character *self, get_up_choice *choice, dvec3 ground) {
    float fitted = choice->yaw, least = INFINITY;
    root_frame best = lay_out(self, choice, ground, fitted);
    for (int32_t i = 0; i < TURNS && least > 0; i++) {
        int32_t turns = i % 2 ? (i + 1) / 2 : -i / 2;
        float turn = radians(TURN_DEGREES) * (float)turns;
        root_frame root = lay_out(self, choice, ground, fitted + turn);
        vec3 push = misplacement(self, choice, &root, ground);
        root.position = dv3_add(root.position, push);
        /* What is left, as between two walls, counts for more. */
        float left =
            v3_length(push) > 0 ? v3_length(misplacement(self, choice, &root, dv3_add(ground, push))) : 0;
        float cost = v3_length(push) + 3 * left + 0.15f * fabsf(turn) * height_of(self);
        if (cost < least) {
            least = cost;
            best = root;
            choice->yaw = fitted + turn;
        }
    }
    /* On a slope, the ground under the root is not as high as that under the anchor. */
    scenery around = scenery_of(self);
    float reach = 0.05f * height_of(self) + 0.7f * v3_length(dv3_sub(best.position, ground));
    ground_probe under =
        flinch_scenery_ground(&around, best.position, min_f(reach, 0.15f * height_of(self)), reach);
    best.position = under.found ? under.point : best.position;
    return best;
}

bool flinch_get_up_find_spot(const character *self, dvec3 pelvis, dvec3 wanted, const vec3 *head_path,
                             dvec3 *spot) {
    const flinch_world *world = self->world;
    spot_search search = {.around = scenery_of(self),
                          .pelvis = pelvis,
                          .wanted = wanted,
                          .height = height_of(self),
                          .radius = CAPSULE_MARGIN * capsule_radius_of(self)};
    for (int32_t i = 0; i < world->state.range_size; i++) {
        const character *other = world->characters[i];
        if (!other || other == self || phase_is_down(other->state.phase))
            continue;
        dvec3 place = other->state.phase == PHASE_RISING ? other->state.rise.spot : other->state.position;
        flinch_spot_search_add(
            &search, (neighbour){dv3_sub(place, pelvis), capsule_radius_of(other), height_of(other)});
    }
    return flinch_spot_search_run(&search, head_path, spot);
}
