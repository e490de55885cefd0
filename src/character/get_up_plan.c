/* Decides how a lying body gets up, and where: at once, or after a crawl out from under something. */
#include "character/get_up.h"

#include "scenery/way_out.h"

static bool has_head_room(const scenery *around, dvec3 pelvis, float height) {
    flinch_physics_contact contact;
    return !flinch_scenery_sweep(around, pelvis, 0.04f * height, v3_scale(around->up, 0.8f * height),
                                 &contact);
}

/* The body as it would lie if its ground were level and through the origin. */
static body_pose levelled(const character *self, const body_pose *lying, const ground_probe *ground) {
    root_frame root = root_of(self);
    body_pose pose = *lying;
    if (!ground->found)
        return pose;
    vec3 normal = v3_unit_or(vector_to_model(&root, ground->normal), MODEL_UP);
    if (normal.y >= STEEPEST_GROUND && self->rig->info.humanoid)
        flinch_body_turn(self->rig, &pose, 0, quat_between(normal, MODEL_UP));
    flinch_body_shift(self->rig, &pose, 0, v3(0, -point_to_model(&root, ground->point).y, 0));
    return pose;
}

/* The ground where the clip's anchor belongs. */
static dvec3 anchor_ground(const character *self, const get_up_choice *choice, dvec3 level) {
    root_frame root = root_of(self);
    vec3 up = self->world->up;
    dvec3 point = point_to_physics(&root, choice->place);
    return dv3_add(point, v3_scale(up, v3_dot(dv3_sub(level, point), up)));
}

static bool plan_crawl(const character *self, const get_up_query *query, dvec3 level, get_up_plan *plan) {
    get_up_choice crawl;
    if (!flinch_get_up_choose_crawl(query, &crawl))
        return false;
    dvec3 ground = anchor_ground(self, &crawl, level);
    float handedness = scale_handedness(self->state.scale);
    root_frame root = root_at(self, ground, self->state.heading + crawl.yaw * handedness);
    scenery around = scenery_of(self);
    way_out out;
    if (!flinch_way_out_find(&around, ground,
                             v3_unit_or(vector_to_physics(&root, self->rig->info.forward), around.up),
                             height_of(self), &out))
        return false;
    crawl.yaw += out.turn * handedness;
    crawl.backward = out.backward;
    plan->choice = crawl;
    plan->root = root_at(self, ground, self->state.heading + crawl.yaw * handedness);
    plan->root.position = point_to_physics(&plan->root, v3_scale(v3_flatten(crawl.anchor, MODEL_UP), -1));
    plan->crawl = out.travel;
    return true;
}

plan_outcome flinch_get_up_plan(const character *self, flinch_facing facing, bool may_crawl,
                                get_up_plan *plan) {
    const character_state *state = &self->state;
    const flinch_rig *rig = self->rig;
    scenery around = scenery_of(self);
    root_frame root = root_of(self);
    body_pose shown;
    flinch_bodies_from_joints(rig, self->joints, &shown);
    int32_t middle = rig->info.humanoid ? 0 : rig->torso_body;
    dvec3 pelvis =
        point_to_physics(&root, body_point(shown.body[middle], body_center(&rig->bodies[middle].shape)));
    ground_probe ground = flinch_scenery_ground(&around, pelvis, 0, 1.2f * height_of(self));
    if (!ground.found && simulating_slot(self) && state->fall.calm == 0 && slot_of(self)->doll.awake)
        return PLAN_FALLING;

    workspace scratch = self->world->workspaces[0];
    body_pose lying = levelled(self, &shown, &ground);
    bool roomy = has_head_room(&around, pelvis, height_of(self)),
         at_once = state->fall.get_up == GET_UP_AT_ONCE;
    get_up_query query = {.rig = rig,
                          .lying = &lying,
                          .facing = facing,
                          .may_join_late = roomy && ground.found,
                          .has_crawled = !may_crawl,
                          .scratch_pose = flinch_workspace_pose(&scratch, rig, 0),
                          .scratch_joints = scratch.joints};
    get_up_choice *choice = &plan->choice;
    if (at_once || !flinch_get_up_choose_clip(&query, choice))
        *choice = flinch_get_up_choose_pose(&query, flinch_character_evaluate(self, &scratch), !at_once);
    dvec3 level = ground.found ? ground.point : pelvis;
    plan->root = flinch_get_up_lay_out(self, choice, anchor_ground(self, choice, level));
    plan->ground_velocity = ground.velocity;

    dvec3 wanted = point_to_physics(&plan->root, choice->travel);
    vec3 head_path[HEAD_PATH_POINTS];
    for (int32_t i = 0; i < HEAD_PATH_POINTS; i++)
        head_path[i] = vector_to_physics(&plan->root, choice->head_path[i]);
    if (!flinch_get_up_find_spot(self, pelvis, wanted, head_path, &plan->spot)) {
        plan->spot = wanted;
        return PLAN_BLOCKED;
    }
    vec3 along =
        vector_to_physics(&root, v3_sub(shown.body[rig->torso_body].position, shown.body[0].position));
    if (may_crawl && !at_once && ground.found &&
        !(roomy && has_head_room(&around, dv3_add(pelvis, along), height_of(self))))
        plan_crawl(self, &query, level, plan);
    return PLAN_MADE;
}
