/* Making stages, and keeping their members. */
#include "node/modifier.h"

#include <stdlib.h>

#define MAX_JOINTS 1024

stage *stages;

stage *stage_find(gd_object world_3d) {
    stage *found = stages;
    while (found && found->world_3d != gd_id(world_3d))
        found = found->next;
    return found;
}

static bool can_hit(gd_object node) {
    return gd_is(node, "RigidBody3D") || gd_is(node, "AnimatableBody3D");
}

void stages_watch(gd_variant node) {
    if (!stages || !can_hit(gd_as_object(node)))
        return;
    for (const stage *self = stages; self; self = self->next)
        if (self->physics.context)
            back_end_watch(&self->physics, gd_as_object(node));
}

static void create_world(stage *self, gd_object world_3d) {
    static const char *const consequence = "Characters take the level to be flat ground at their feet";
    flinch_world_def def = flinch_default_world_def();
    flinch_error error;
    def.max_characters = STAGE_MAX_CHARACTERS;
    def.max_joints = MAX_JOINTS;
    self->tick = def.tick;
    if (gd_as_bool(ProjectSettings_get_setting("physics/3d/run_on_separate_thread", gd_bool(false))))
        error_write(&self->problem, FLINCH_UNSUPPORTED, "%s, since physics/3d/run_on_separate_thread is on.",
                    consequence);
    else if (!Engine_is_editor_hint()) {
        self->physics = back_end_create(World3D_get_space(world_3d));
        def.physics = &self->physics;
        if (flinch_world_create(&def, &self->world, &error) == FLINCH_OK)
            return;
        error_write(&self->problem, error.status, "%s, since %s.", consequence, error.message);
        self->physics.destroy(self->physics.context);
        self->physics = (flinch_physics){0};
        def.physics = NULL;
    }
    assert_ok(flinch_world_create(&def, &self->world, NULL));
}

static stage *create(gd_object world_3d, gd_object tree) {
    stage *self = gd_allocate(1, sizeof *self);
    self->world_3d = gd_id(world_3d);
    self->lines.scenario = World3D_get_scenario(world_3d);
    self->next = stages;
    stages = self;
    create_world(self, world_3d);
    stage_hook_tree(tree);
    gd_container *bodies = gd_descendants(SceneTree_get_root(tree), "PhysicsBody3D");
    for (int32_t i = 0; i < gd_count(bodies); i++)
        stages_watch(gd_item(bodies, i));
    return self;
}

static void destroy(stage *self) {
    flinch_world_destroy(self->world);
    if (self->physics.context)
        self->physics.destroy(self->physics.context);
    lines_free(&self->lines);
    free(self->members);
    free(self);
}

void stage_join(modifier *member) {
    gd_object node = member->instance.object, world_3d = Node3D_get_world_3d(node);
    if (!world_3d)
        return;
    stage *self = stage_find(world_3d);
    member->stage = self = self ? self : create(world_3d, Node_get_tree(node));
    self->members = gd_grow(self->members, self->member_count, sizeof(modifier *));
    self->members[self->member_count++] = member;
}

void stage_leave(modifier *member) {
    for (int32_t i = 0; i < member->stage->member_count; i++)
        if (member->stage->members[i] == member)
            member->stage->members[i] = NULL;
    member->stage = NULL;
}

void stages_tidy(void) {
    for (stage **link = &stages; *link;) {
        stage *self = *link;
        int32_t kept = 0;
        for (int32_t i = 0; i < self->member_count; i++)
            if (self->members[i])
                self->members[kept++] = self->members[i];
        self->member_count = kept;
        if (kept) {
            link = &self->next;
            continue;
        }
        *link = self->next;
        destroy(self);
    }
    rig_assets_trim();
}

void stages_free(void) {
    stages_tidy();
    rig_assets_free();
}

void stage_refresh(stage *self) {
    for (int32_t i = 0; i < self->member_count; i++)
        if (self->members[i] && character_refresh(self->members[i]))
            root_exchange(self->members[i]);
}

flinch_character_id stage_character_of(const stage *self, gd_object node) {
    for (int32_t i = 0; node && i < self->member_count; i++)
        if (self->members[i] && self->members[i]->instance.object == node)
            return self->members[i]->id;
    return (flinch_character_id){0};
}
