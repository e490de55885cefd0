/* The module's imports. src/core/callbacks.ts has the other side. */
#include "web.h"

#define IMPORT(type, name, ...)                                                                              \
    __attribute__((import_module("flinch"), import_name(#name))) type flinch_js_##name(void *, __VA_ARGS__)

IMPORT(flinch_status, reserve, int32_t);
IMPORT(flinch_status, grow, int32_t);
IMPORT(flinch_status, build, int32_t, const flinch_physics_body *, int32_t);
IMPORT(void, clear, int32_t);
IMPORT(void, enter, int32_t, const flinch_body_state *, uint32_t);
IMPORT(void, leave, int32_t);
IMPORT(void, control, int32_t, const flinch_body_control *, float);
IMPORT(void, write, int32_t, const flinch_body_state *);
IMPORT(void, read, int32_t, flinch_body_state *);
IMPORT(bool, awake, int32_t);
IMPORT(void, sleep, int32_t);
IMPORT(bool, sweep, const flinch_physics_query *, flinch_vec3, flinch_physics_contact *);
IMPORT(bool, overlaps, const flinch_physics_query *);
IMPORT(void, gravity, flinch_vec3 *);
IMPORT(bool, next_mover, int32_t *, flinch_mover *);
IMPORT(bool, sweep_mover, uint32_t, const flinch_physics_query *, flinch_vec3, flinch_physics_contact *);
IMPORT(void, push, uint32_t, flinch_dvec3, flinch_vec3);
IMPORT(bool, on_collision, const flinch_collision *, flinch_hit_def *);
IMPORT(void, line, flinch_dvec3, flinch_dvec3, uint32_t);

static flinch_vec3 gravity(void *context) {
    flinch_vec3 found = {0};
    flinch_js_gravity(context, &found);
    return found;
}

void flinch_web_set_physics(flinch_physics *physics) {
    *physics = (flinch_physics){.context = physics,
                                .name = "jolt-physics",
                                .reserve = flinch_js_reserve,
                                .grow = flinch_js_grow,
                                .build = flinch_js_build,
                                .clear = flinch_js_clear,
                                .enter = flinch_js_enter,
                                .leave = flinch_js_leave,
                                .control = flinch_js_control,
                                .write = flinch_js_write,
                                .read = flinch_js_read,
                                .awake = flinch_js_awake,
                                .sleep = flinch_js_sleep,
                                .sweep = flinch_js_sweep,
                                .overlaps = flinch_js_overlaps,
                                .gravity = gravity,
                                .next_mover = flinch_js_next_mover,
                                .sweep_mover = flinch_js_sweep_mover,
                                .push = flinch_js_push};
}

void flinch_web_set_on_collision(flinch_world_def *def) {
    def->on_collision = flinch_js_on_collision;
}

void flinch_web_set_line(flinch_debug_draw_def *def) {
    def->line = flinch_js_line;
}
