/* The order of a frame, which stage.h describes. */
#include "node/modifier.h"

#define SHORTEST_TICK 1e-6
#define LONGEST_TICK 1.0

static uint64_t hooked_tree;

static gd_object root_window(void) {
    return SceneTree_get_root(gd.object_get_instance_from_id(hooked_tree));
}

/* One that has a character, or NULL. */
static modifier *member_at(const stage *self, int32_t index) {
    modifier *member = self->members[index];
    return member && member->asset ? member : NULL;
}

static bool is_running(const modifier *member) {
    return member && Node_can_process(member->instance.object);
}

static bool any_is_running(const stage *self) {
    for (int32_t i = 0; i < self->member_count; i++)
        if (is_running(self->members[i]))
            return true;
    return false;
}

static void begin_frame(stage *self, double dt) {
    dt = fmax(dt, 0);
    stage_refresh(self);
    for (int32_t i = 0; i < self->member_count; i++) {
        modifier *member = member_at(self, i);
        if (!member)
            continue;
        member->pose.is_due = true;
        if (!is_running(member)) /* for long enough to hold its bodies through this frame's ticks */
            assert_ok(flinch_hit_stop(self->world, member->id, (float)fmin(dt + 1e-3, 10)));
    }
    assert_ok(flinch_world_begin_frame(self->world, dt));
    self->lag += dt;
    self->phase = STAGE_OPEN;
}

static void end_tick(stage *self) {
    if (self->phase != STAGE_TICKING)
        return;
    assert_ok(flinch_world_end_tick(self->world));
    self->phase = STAGE_OPEN;
}

static void draw_bodies(stage *self) {
    flinch_debug_draw_def def = flinch_default_debug_draw_def();
    def.line = lines_add;
    def.user = &self->lines;
    def.skeleton = def.limits = def.capsule = false;
    lines_begin(&self->lines);
    for (int32_t i = 0; i < self->member_count; i++)
        if (member_at(self, i) && modifier_flag(self->members[i], PROPERTY_DRAW_BODIES)) {
            def.only = self->members[i]->id;
            assert_ok(flinch_debug_draw(self->world, &def));
        }
    lines_end(&self->lines);
}

static void end_frame(stage *self) {
    end_tick(self);
    if (self->phase == STAGE_BETWEEN_FRAMES)
        return;
    /* This poses those whose skeletons Godot has not updated. A frame that another tick cuts short is never
     * seen, and has no new pose from the game, so those who stand skip it. */
    for (int32_t i = 0; i < self->member_count; i++)
        if (member_at(self, i) && (self->phase != STAGE_OPEN || !pose_can_wait(self->members[i])))
            pose_compute(self->members[i]);
    assert_ok(flinch_world_end_frame(self->world));
    self->lag = fmax(fmin(self->lag, self->tick), -self->tick); /* as Flinch has just done */
    self->phase = STAGE_BETWEEN_FRAMES;
    draw_bodies(self);
    flinch_events now = flinch_world_events(self->world);
    for (const flinch_event *event = now.events; event < now.events + now.count; event++) {
        modifier *member = self->characters[event->character.index];
        gd_scope scope = gd_begin();
        if (member && member->id.generation == event->character.generation)
            signals_report(member, event);
        gd_end(scope);
    }
}

static void end_frames(gd_variant none) {
    (void)none;
    for (stage *self = stages; self; self = self->next)
        end_frame(self);
    stages_tidy();
}

bool stage_show(stage *self) {
    static const gd_handler end = {end_frames};
    if (self->phase == STAGE_SHOWING) {
        self->phase = STAGE_CLOSING;
        gd_call(gd_wrap(GD(CALLABLE), gd_callable(&end)), "call_deferred", NULL, 0);
    }
    return self->phase == STAGE_CLOSING;
}

static bool ticks_are_running(void) {
    return !Engine_is_editor_hint() && !SceneTree_is_paused(gd.object_get_instance_from_id(hooked_tree));
}

/* How far the time that Godot will show is past its physics. Flinch's clock follows this, and not the frames'
 * lengths, so that bodies are always shown between their last two ticks. */
static double time_past_physics(void) {
    return Engine_get_physics_interpolation_fraction() * Node_get_physics_process_delta_time(root_window());
}

/* After the game's _physics_process, and before the engine steps. */
static void begin_ticks(gd_variant none) {
    (void)none;
    double seconds = fmin(Node_get_physics_process_delta_time(root_window()), LONGEST_TICK);
    if (!(seconds >= SHORTEST_TICK) || !ticks_are_running())
        return;
    for (stage *self = stages; self; self = self->next) {
        for (int32_t i = 0; i < self->member_count; i++)
            if (is_running(member_at(self, i)))
                root_carry(self->members[i], (float)seconds);
        if (self->phase != STAGE_BETWEEN_FRAMES)
            continue;
        begin_frame(self, seconds + time_past_physics() - self->lag);
        assert_ok(flinch_world_begin_tick(self->world, seconds));
        self->phase = STAGE_TICKING;
        self->tick = seconds;
        self->lag -= seconds;
        if (self->physics.context)
            back_end_before_step(&self->physics, (float)seconds);
    }
}

static void begin_showing(gd_variant none) {
    (void)none;
    for (stage *self = stages; self; self = self->next)
        end_tick(self);
    stages_tidy();
    for (stage *self = stages; self; self = self->next) {
        if (self->phase != STAGE_OPEN)
            end_frame(self);
        if (self->phase == STAGE_BETWEEN_FRAMES && any_is_running(self)) {
            double dt = Node_get_process_delta_time(root_window());
            begin_frame(self, ticks_are_running() && dt > 0 ? time_past_physics() - self->lag : dt);
        }
        if (self->phase == STAGE_OPEN)
            self->phase = STAGE_SHOWING;
    }
}

void stage_hook_tree(gd_object tree) {
    static const gd_handler before_scripts = {end_frames}, after_scripts = {begin_ticks},
                            process = {begin_showing}, watch = {stages_watch};
    if (hooked_tree == gd_id(tree))
        return;
    hooked_tree = gd_id(tree);
    Object_connect(tree, "physics_frame", gd_callable(&before_scripts), 0);
    Object_connect(tree, "physics_frame", gd_callable(&after_scripts), Object_CONNECT_DEFERRED);
    Object_connect(tree, "process_frame", gd_callable(&process), 0);
    Object_connect(tree, "node_added", gd_callable(&watch), 0);
}
