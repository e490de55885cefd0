#include "stage.h"

#include "flinch/io.h"
#include "flinch/jolt.h"
#include "flinch/ode.h"
#include "mannequin/mannequin.h"

typedef flinch_status (*engine_maker)(const flinch_engine_def *, flinch_physics *, flinch_error *);

static engine_maker make_engine;
static flinch_model *run_model;
static flinch_rig *run_rig;

static flinch_rig *make_rig(const flinch_model *model, const flinch_profile *profile) {
    flinch_rig_def def = flinch_default_rig_def(model);
    def.profile = profile;
    flinch_rig *rig = NULL;
    flinch_error error = {0};
    check(flinch_rig_create(&def, &rig, &error) == FLINCH_OK, "%s", error.message);
    return rig;
}

int run_on_each_engine(const struct CMUnitTest *tests, size_t count, const char *model) {
    static const struct {
        const char *name;
        engine_maker make;
    } engines[] = {
#ifdef FLINCH_HAS_JOLT
        {"jolt", flinch_jolt_create},
#endif
#ifdef FLINCH_HAS_ODE
        {"ode", flinch_ode_create},
#endif
    };
    flinch_load_def load = flinch_default_load_def(model);
    flinch_error error = {0};
    if ((model ? flinch_model_load(&load, &run_model, &error)
               : flinch_mannequin_create(FLINCH_MANNEQUIN_COARSE, &run_model, &error)) != FLINCH_OK) {
        print_error("%s\n", error.message);
        return 1;
    }
    run_rig = make_rig(run_model, NULL);
    int failed = 0;
    for (size_t i = 0; i < sizeof engines / sizeof *engines; i++) {
        make_engine = engines[i].make;
        print_message("On %s:\n", engines[i].name);
        failed += _cmocka_run_group_tests(engines[i].name, tests, count, NULL, NULL);
    }
    if (!failed) { /* a failed test leaves its characters behind */
        check_ok(flinch_rig_destroy(run_rig));
        (model ? flinch_model_destroy : flinch_mannequin_destroy)(run_model);
    }
    return failed != 0;
}

const flinch_rig *plain_rig(void) {
    return run_rig;
}

void check_profile_refused(const flinch_profile *profile, flinch_status wanted, const char *word) {
    flinch_model model = {.skeleton = flinch_rig_data(plain_rig())->skeleton};
    flinch_rig_def def = flinch_default_rig_def(&model);
    def.profile = profile;
    flinch_rig *rig = NULL;
    flinch_error error;
    check_status(flinch_rig_create(&def, &rig, &error), wanted);
    check_mentions(error.message, word);
}

stage_def default_stage(void) {
    stage_def def = {flinch_default_engine_def(), flinch_default_world_def(),
                     flinch_default_character_def(run_rig), NULL, NULL};
    def.engine.max_bodies = 512;
    def.world.max_characters = 16;
    def.world.max_ragdolls = 8;
    return def;
}

stage *stage_open(const stage_def *given) {
    stage_def def = given ? *given : default_stage();
    stage *on = calloc(1, sizeof *on);
    check(on, "no memory");
    on->owns_rig = def.profile || def.model;
    on->rig = on->owns_rig ? make_rig(def.model ? def.model : run_model, def.profile) : run_rig;
    check_ok(make_engine(&def.engine, &on->physics, NULL));
    def.world.physics = &on->physics;
    check_ok(flinch_world_create(&def.world, &on->world, NULL));
    def.character.rig = on->rig;
    if (def.model)
        def.character.clip = flinch_rig_data(on->rig)->idle_clip;
    check_ok(flinch_character_create(on->world, &def.character, &on->actor));
    return on;
}

void stage_close(stage *on) {
    flinch_world_destroy(on->world);
    on->physics.destroy(on->physics.context);
    if (on->owns_rig)
        check_ok(flinch_rig_destroy(on->rig));
    free(on);
}

flinch_character_id stage_add_character(stage *on, vec3 position, float heading) {
    flinch_character_def def = flinch_default_character_def(on->rig);
    def.position = to_doubles(position);
    def.heading = heading;
    flinch_character_id id;
    check_ok(flinch_character_create(on->world, &def, &id));
    return id;
}

uint32_t stage_add_box(stage *on, vec3 center, vec3 size) {
    flinch_box box = {.center = to_doubles(center), .rotation = quat_identity(), .size = size};
    uint32_t id = 0;
    check_ok(on->physics.add_box(on->physics.context, &box, &id));
    return id;
}

uint32_t stage_add_prop(stage *on, flinch_shape_def shape, vec3 center, vec3 velocity, float mass,
                        uint64_t user_data) {
    flinch_object_def def = flinch_default_object_def(0);
    def.position = to_doubles(center);
    def.velocity = velocity;
    def.mass = mass;
    def.user_data = user_data;
    uint32_t id;
    check_ok(on->physics.add_shape(on->physics.context, &shape, &def.shape, NULL));
    check_ok(on->physics.add_object(on->physics.context, &def, &id, NULL));
    return id;
}

void stage_step(stage *on, double dt) {
    check_ok(flinch_world_update(on->world, dt));
    flinch_events events = flinch_world_events(on->world);
    check(on->event_count + events.count <= STAGE_MAX_EVENTS, "too many events");
    for (int32_t i = 0; i < events.count; i++)
        on->events[on->event_count++] = events.events[i];
}

void stage_run(stage *on, double seconds) {
    for (long frames = lround(seconds / FRAME); frames > 0; frames--)
        stage_step(on, FRAME);
}

void stage_run_until(stage *on, flinch_state wanted, double seconds) {
    for (long frames = lround(seconds / FRAME); info_of(on, on->actor).state != wanted; frames--) {
        check(frames > 0, "it is %s after %g s, not %s", flinch_state_name(info_of(on, on->actor).state),
              seconds, flinch_state_name(wanted));
        stage_step(on, FRAME);
    }
}

int32_t count_events(const stage *on, flinch_event_kind kind) {
    int32_t count = 0;
    for (int32_t i = 0; i < on->event_count; i++)
        count += on->events[i].kind == kind;
    return count;
}

int32_t count_montage_events(const stage *on, flinch_montage_event_kind kind) {
    int32_t count = 0;
    for (int32_t i = 0; i < on->event_count; i++)
        count += on->events[i].kind == FLINCH_EVENT_MONTAGE && on->events[i].as.montage.kind == kind;
    return count;
}

const flinch_event *last_event(const stage *on, flinch_event_kind kind) {
    int32_t at = on->event_count - 1;
    while (at >= 0 && on->events[at].kind != kind)
        at--;
    check(at >= 0, "there was no %s event", flinch_event_kind_name(kind));
    return &on->events[at];
}

flinch_character_info info_of(const stage *on, flinch_character_id id) {
    flinch_character_info info;
    check_ok(flinch_character_query(on->world, id, &info));
    return info;
}

int32_t joint_of(const stage *on, flinch_role role) {
    return flinch_rig_role_joint(on->rig, role);
}

flinch_body_info body_at(const stage *on, flinch_role role) {
    flinch_body_info info;
    check_ok(flinch_ragdoll_query_body(on->world, on->actor,
                                       flinch_rig_joint_body(on->rig, joint_of(on, role)), &info));
    return info;
}

static vec3 joint_place(const stage *on, flinch_character_id id, int32_t joint) {
    flinch_placement placement;
    check_ok(flinch_character_joint(on->world, id, joint, &placement));
    return to_floats(placement.position);
}

vec3 place_of(const stage *on, flinch_role role) {
    return joint_place(on, on->actor, joint_of(on, role));
}

figure_points points_of(const stage *on, flinch_character_id id) {
    figure_points points = {
        .count = min_i(flinch_character_draw_data(on->world, id).joint_count, STAGE_MAX_JOINTS)};
    for (int32_t j = 0; j < points.count; j++) {
        /* A root joint above the bodies stays with the root, and carries no skin. */
        points.at[j] = joint_place(
            on, id, flinch_rig_joint_body(on->rig, j) < 0 ? flinch_rig_body_joint(on->rig, 0) : j);
        check(v3_finite(points.at[j]), "joint %d is not finite", j);
    }
    return points;
}

float widest_gap(const figure_points *a, const figure_points *b) {
    float widest = 0;
    for (int32_t j = 0; j < a->count; j++)
        widest = max_f(widest, v3_distance(a->at[j], b->at[j]));
    return widest;
}

vec3 mean_velocity(const stage *on) {
    const flinch_rig_info *rig = flinch_rig_data(on->rig);
    vec3 mean = v3(0, 0, 0);
    for (int32_t b = 0; b < rig->body_count; b++) {
        flinch_body_info body;
        check_ok(flinch_ragdoll_query_body(on->world, on->actor, b, &body));
        mean = v3_along(mean, body.velocity, flinch_rig_body(on->rig, b)->mass / rig->mass);
    }
    return mean;
}

flinch_hit_def blow_to(const stage *on, flinch_role role, vec3 direction, float speed) {
    flinch_hit_def blow = flinch_default_hit_def();
    blow.joint = joint_of(on, role);
    blow.direction = direction;
    blow.impulse = speed * info_of(on, on->actor).mass;
    return blow;
}

flinch_hit_result strike(stage *on, flinch_role role, vec3 direction, float speed) {
    flinch_hit_def blow = blow_to(on, role, direction, speed);
    flinch_hit_result result;
    check_ok(flinch_hit(on->world, on->actor, &blow, &result));
    return result;
}

flinch_tier shove(stage *on, vec3 velocity) {
    flinch_push_def push = flinch_default_push_def();
    push.velocity = velocity;
    flinch_tier tier;
    check_ok(flinch_push(on->world, on->actor, &push, &tier));
    return tier;
}

void go_limp(stage *on, flinch_selection bodies, float weight) {
    flinch_ragdoll_def def = flinch_default_ragdoll_def();
    def.bodies = bodies;
    def.weight = weight;
    def.speed = 0;
    check_ok(flinch_ragdoll_start(on->world, on->actor, &def));
}

void drive_root(stage *on, vec3 velocity, double dt) {
    flinch_root root = info_of(on, on->actor).root;
    root.position = dv3_add(root.position, v3_scale(velocity, (float)dt));
    root.velocity = velocity;
    check_ok(flinch_character_set_root(on->world, on->actor, &root));
}

void check_standing(const stage *on, flinch_character_id id) {
    flinch_character_info info = info_of(on, id);
    check(info.state == FLINCH_STATE_ANIMATED && info.capsule && info.movement && !info.has_bodies,
          "it is %s, with%s bodies", flinch_state_name(info.state), info.has_bodies ? "" : " no");
    for (int32_t b = 0; b < flinch_rig_data(on->rig)->body_count; b++) {
        flinch_body_info body;
        check_ok(flinch_ragdoll_query_body(on->world, id, b, &body));
        check(body.weight == 0 && !body.simulated, "body %d keeps a weight of %g", b, (double)body.weight);
    }
    if (flinch_rig_data(on->rig)->humanoid)
        check_above(joint_place(on, id, joint_of(on, FLINCH_ROLE_HEAD)).y - (float)info.root.position.y,
                    0.45f * info.height);
}
