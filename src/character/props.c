/* Parts of the mesh that are hidden, and props that the dead have dropped. */
#include "ragdoll/props.h"
#include "character/world.h"

#define THINNEST_PROP 0.003f /* of the height */
#define UNSEEN_PROP 0.02f    /* likewise; half of one that has no skin and no size */

void flinch_character_skin(character *self) {
    const flinch_rig *rig = self->rig;
    if (!rig->info.mesh)
        return;
    flinch_mesh_matrices(rig->info.mesh, self->joints, self->skinning);
    if (!self->state.hides)
        return;
    const flinch_mesh_def *mesh = flinch_mesh_data(rig->info.mesh);
    const int32_t *parents = flinch_skeleton_data(rig->info.skeleton)->parents;
    for (int32_t bone = 0; bone < mesh->bone_count; bone++) {
        int32_t top = FLINCH_NONE;
        for (int32_t joint = mesh->bones[bone].joint; joint >= 0; joint = parents[joint])
            top = is_hidden(self, joint) ? joint : top;
        if (top < 0)
            continue;
        /* To a point inside the skin that still shows. */
        int32_t body = flinch_rig_joint_body(rig, top);
        vec3 point = mat_origin(&self->joints[body >= 0 ? rig->bodies[body].joint : top]);
        self->skinning[bone] =
            mat_from_columns(v3(HIDDEN_SCALE, 0, 0), v3(0, HIDDEN_SCALE, 0), v3(0, 0, HIDDEN_SCALE), point);
    }
}

/* From where it is shown, as fast as the body that carried it. */
static void release(character *self, const pool_slot *slot, dropped_prop *prop) {
    placed_rig placed = placed_rig_of(self);
    const mat3x4 *joint = &self->joints[prop->joint];
    body_frame frame = {mat_rotation(joint), mat_origin(joint)};
    float height = self->rig->info.height;
    vec3 low, high;
    if (v3_length(prop->box.half_size) > 0) {
        low = v3_sub(prop->center, prop->box.half_size);
        high = v3_add(prop->center, prop->box.half_size);
    } else if (!flinch_prop_bounds(&placed, prop->joint, frame, true, &low, &high)) {
        high = v3_scale(v3(1, 1, 1), UNSEEN_PROP * height);
        low = v3_scale(high, -1);
    }
    frame.position = body_point(frame, v3_lerp(low, high, 0.5f));
    mat3x4 box = mat_rigid(frame.rotation, frame.position), back = mat_inverse(&box);
    prop->joint_on_box = mat_mul(&back, joint);
    prop->box.half_size =
        v3_scale(v3_max(v3_scale(v3_sub(high, low), 0.5f), v3_scale(v3(1, 1, 1), THINNEST_PROP * height)),
                 scale_size(placed.root.scale));
    const flinch_body_state *carrier = &slot->doll.current[max_i(self->rig->joint_bodies[prop->joint], 0)];
    prop->box.state = (flinch_body_state){point_to_physics(&placed.root, frame.position),
                                          quat_unit(rotation_to_physics(&placed.root, frame.rotation)),
                                          carrier->velocity,
                                          carrier->spin,
                                          {0}};
    prop->falls = true;
}

void flinch_dropped_props_tick(character *self, float seconds) {
    pool_slot *slot = slot_of(self);
    for (dropped_prop *prop = slot->doll.dropped; prop < slot->doll.dropped + slot->doll.dropped_count;
         prop++) {
        if (!prop->falls)
            release(self, slot, prop);
        scenery around = scenery_of(self);
        prop->previous = prop->box.state;
        dvec3 at = prop->previous.position;
        if ((self->world->def.up == FLINCH_UP_Z ? at.z : at.y) > self->world->state.floor_limit &&
            flinch_box_step(&prop->box, &around, flinch_world_gravity(self->world), seconds))
            self->state.at_rest = false;
    }
}

void flinch_dropped_props_show(character *self) {
    const ragdoll *doll = &slot_of(self)->doll;
    root_frame root = root_of(self);
    for (const dropped_prop *prop = doll->dropped; prop < doll->dropped + doll->dropped_count; prop++) {
        if (!prop->falls)
            continue;
        const flinch_body_state *now = &prop->box.state;
        float back = clamp_f(flinch_simulation_lag(self) / (float)self->world->state.tick_seconds, 0, 1);
        dvec3 position =
            dv3_add(now->position, v3_scale(dv3_sub(prop->previous.position, now->position), back));
        mat3x4 box =
            mat_rigid(rotation_to_model(&root, quat_nlerp(now->rotation, prop->previous.rotation, back)),
                      point_to_model(&root, position));
        mat3x4 joint = mat_mul(&box, &prop->joint_on_box), held = mat_inverse(&self->joints[prop->joint]);
        mat3x4 change = mat_mul(&joint, &held);
        for (int32_t j = prop->joint; j < self->rig->joint_count; j++)
            if (flinch_joint_is_under(self->rig, j, prop->joint))
                self->joints[j] = mat_mul(&change, &self->joints[j]);
    }
}
