#include "engine.h"

#include "base/error.h"
#include "common/saved.h"

#include <pthread.h>
#include <stdlib.h>

#define STATE_KIND 0x65646f
#define SOLVER_ITERATIONS 40

/* ODE's start-up count, random sequence and default job runner are process-wide and unguarded. */
static pthread_mutex_t ode_lock = PTHREAD_MUTEX_INITIALIZER;
/* It is never closed: ODE allows that only once every thread that used it has ended. */
static bool ode_started;

/* ODE asks for this on each thread that calls it, and any thread may step. It does nothing the second time.
 */
static bool prepare_thread(void) {
    return dAllocateODEDataForThread(dAllocateFlagCollisionData);
}

static void clear(void *context, int32_t slot) {
    engine *self = context;
    flinch_ode_leave(self, slot);
    self->body_count -= self->slots[slot] ? self->slots[slot]->count : 0;
    free(self->slots[slot]);
    self->slots[slot] = NULL;
}

static flinch_status grow(void *context, int32_t slot_count) {
    engine *self = context;
    if (slot_count <= self->slot_count)
        return FLINCH_OK;
    if (slot_count > self->def.max_bodies)
        return FLINCH_PHYSICS_FULL;
    ragdoll **slots = realloc(self->slots, 2 * (size_t)slot_count * sizeof(ragdoll *));
    if (!slots)
        return FLINCH_OUT_OF_MEMORY;
    while (self->slot_count < slot_count)
        slots[self->slot_count++] = NULL;
    self->slots = slots;
    self->moving = slots + slot_count;
    return FLINCH_OK;
}

static flinch_status reserve(void *context, int32_t slot_count) {
    engine *self = context;
    if (slot_count < 0)
        return FLINCH_BAD_ARGUMENT;
    if (slot_count)
        return self->slot_count ? FLINCH_IN_USE : grow(self, slot_count);
    for (int32_t slot = 0; slot < self->slot_count; slot++)
        free(self->slots[slot]);
    free(self->slots);
    self->slots = self->moving = NULL;
    self->slot_count = self->body_count = 0;
    return FLINCH_OK;
}

static flinch_status build(void *context, int32_t slot, const flinch_physics_body *bodies, int32_t count) {
    engine *self = context;
    if (slot < 0 || slot >= self->slot_count)
        return FLINCH_OUT_OF_RANGE;
    clear(self, slot);
    TRY(capsules_check(bodies, count));
    if (self->body_count + count > self->def.max_bodies)
        return FLINCH_PHYSICS_FULL;
    ragdoll *doll = calloc(1, sizeof *doll + (size_t)count * sizeof(part));
    if (!doll)
        return FLINCH_OUT_OF_MEMORY;
    doll->count = count;
    for (int32_t i = 0; i < count; i++) {
        part *p = &doll->parts[i];
        p->def = bodies[i];
        p->form = capsule_of(&p->def);
        if (p->def.parent != FLINCH_NONE)
            p->joint = joint_shape_of(&p->def, &doll->parts[p->def.parent].form, &p->form);
    }
    self->slots[slot] = doll;
    self->body_count += count;
    return FLINCH_OK;
}

static flinch_status step(void *context, float seconds) {
    if (!tick_is_valid(seconds))
        return FLINCH_BAD_ARGUMENT;
    if (seconds == 0)
        return FLINCH_OK;
    pthread_mutex_lock(&ode_lock);
    flinch_status status = prepare_thread() ? FLINCH_OK : FLINCH_OUT_OF_MEMORY;
    int32_t steps = steps_in(seconds);
    for (int32_t i = 0; i < steps && status == FLINCH_OK; i++)
        status = flinch_ode_tick(context, seconds / (float)steps);
    pthread_mutex_unlock(&ode_lock);
    return status;
}

static vec3 gravity(void *context) {
    return ((const engine *)context)->def.gravity;
}

static void shift(void *context, dvec3 by) {
    engine *self = context;
    dvec3 on = self->def.ground_point;
    self->def.ground_point = dv3(on.x + by.x, on.y + by.y, on.z + by.z);
    objects_shift(self->objects, self->objects_used, by);
}

static int32_t size_inside(const engine *self, int32_t slot) {
    return self->slots[slot] && self->slots[slot]->inside ? self->slots[slot]->count : 0;
}

/* Starts with all that `restore` checks before it changes anything. */
static size_t save(void *context, void *state, size_t capacity) {
    const engine *self = context;
    saved_writer writer = {state, capacity, 0};
    /* Without the idle slots at the end, which may have been added since. */
    int32_t slot_count = self->slot_count;
    while (slot_count && !size_inside(self, slot_count - 1))
        slot_count--;
    int32_t counts[] = {slot_count, self->objects_used};
    saved_write(&writer, counts, sizeof counts);
    for (int32_t slot = 0; slot < slot_count; slot++) {
        int32_t count = size_inside(self, slot);
        saved_write(&writer, &count, sizeof count);
    }
    saved_write(&writer, &self->def.ground_point, sizeof self->def.ground_point);
    saved_write(&writer, self->objects, (size_t)self->objects_used * sizeof *self->objects);
    for (int32_t slot = 0; slot < self->slot_count; slot++) {
        const ragdoll *doll = self->slots[slot];
        if (!doll || !doll->inside)
            continue;
        saved_write(&writer, &doll->now, sizeof doll->now);
        for (int32_t i = 0; i < doll->count; i++)
            saved_write(&writer, &doll->parts[i].now, sizeof doll->parts[i].now);
    }
    return saved_finish(&writer, STATE_KIND);
}

static int32_t next_count(saved_reader *reader) {
    int32_t count;
    saved_read(reader, &count, sizeof count);
    return count;
}

static bool has_shapes_of(const engine *self, saved_reader objects, int32_t count) {
    for (int32_t i = 0; i < count; i++) {
        object_entry saved;
        saved_read(&objects, &saved, sizeof saved);
        if (saved.present && saved.shape && !shape_of(self, saved.shape))
            return false;
    }
    return true;
}

static flinch_status restore(void *context, const void *state, size_t size) {
    engine *self = context;
    saved_reader reader = saved_open(state, size, STATE_KIND);
    int32_t slot_count = next_count(&reader), objects_used = next_count(&reader);
    if (reader.failed || slot_count > self->slot_count || objects_used > self->def.max_boxes)
        return FLINCH_BAD_SNAPSHOT;
    saved_reader counts = reader;
    for (int32_t slot = 0; slot < slot_count; slot++) {
        int32_t count = next_count(&reader);
        if (count && (!self->slots[slot] || self->slots[slot]->count != count))
            return FLINCH_BAD_SNAPSHOT;
    }
    dvec3 ground_point;
    saved_read(&reader, &ground_point, sizeof ground_point);
    if (!has_shapes_of(self, reader, objects_used))
        return FLINCH_STALE_ID;
    self->objects_used = objects_used;
    self->def.ground_point = ground_point;
    saved_read(&reader, self->objects, (size_t)objects_used * sizeof *self->objects);
    for (int32_t slot = 0; slot < self->slot_count; slot++) {
        ragdoll *doll = self->slots[slot];
        bool inside = slot < slot_count && next_count(&counts) > 0;
        if (doll)
            doll->inside = inside;
        if (!doll || !inside)
            continue;
        saved_read(&reader, &doll->now, sizeof doll->now);
        for (int32_t i = 0; i < doll->count; i++)
            saved_read(&reader, &doll->parts[i].now, sizeof doll->parts[i].now);
        flinch_ode_bound(self, doll, 0);
    }
    return FLINCH_OK;
}

static void free_engine(engine *self) {
    assert_ok(reserve(self, 0));
    for (uint32_t i = 0; i < self->shape_count; i++)
        flinch_ode_shape_destroy(self->shapes[i]);
    free(self->shapes);
    free(self->objects);
    free(self->object_bodies);
    free(self);
}

static void destroy(void *context) {
    engine *self = context;
    pthread_mutex_lock(&ode_lock);
    (void)prepare_thread(); /* without memory for that, the world is still to be freed */
    dJointGroupDestroy(self->joints);
    dWorldDestroy(self->world);
    pthread_mutex_unlock(&ode_lock);
    free_engine(self);
}

static bool start_ode(engine *self) {
    pthread_mutex_lock(&ode_lock);
    ode_started = ode_started || dInitODE2(0);
    bool started = ode_started && prepare_thread();
    if (started) {
        self->world = dWorldCreate();
        self->joints = dJointGroupCreate(0);
        dWorldSetGravity(self->world, self->def.gravity.x, self->def.gravity.y, self->def.gravity.z);
        dWorldSetERP(self->world, (dReal)0.6);
        dWorldSetQuickStepNumIterations(self->world, SOLVER_ITERATIONS);
    }
    pthread_mutex_unlock(&ode_lock);
    return started;
}

flinch_status flinch_ode_create(const flinch_engine_def *def, flinch_physics *physics, flinch_error *error) {
    if (!physics)
        return FAIL(error, FLINCH_BAD_ARGUMENT, "physics is NULL");
    const flinch_engine_def defaults = flinch_default_engine_def();
    def = def ? def : &defaults;
    TRY(flinch_engine_def_check(def, error));
    if (!dCheckConfiguration(sizeof(dReal) == sizeof(double) ? "ODE_double_precision"
                                                             : "ODE_single_precision"))
        return FAIL(error, FLINCH_UNSUPPORTED,
                    "the ODE library has another precision than flinch::ode was built for");
    engine *self = calloc(1, sizeof *self);
    if (!self)
        return FAIL(error, FLINCH_OUT_OF_MEMORY, "no memory for an ODE world");
    self->def = *def;
    self->def.ground_normal = v3_unit_or(def->ground_normal, v3(0, 1, 0));
    self->objects = calloc((size_t)def->max_boxes + 1, sizeof(object_entry));
    self->object_bodies = calloc((size_t)def->max_boxes + 1, sizeof(dBodyID));
    if (!self->objects || !self->object_bodies || !start_ode(self)) {
        free_engine(self);
        return FAIL(error, FLINCH_OUT_OF_MEMORY, "no memory for an ODE world");
    }
    *physics = (flinch_physics){.context = self,
                                .name = "ode",
                                .reserve = reserve,
                                .build = build,
                                .enter = flinch_ode_enter,
                                .leave = flinch_ode_leave,
                                .control = flinch_ode_control,
                                .write = flinch_ode_write,
                                .read = flinch_ode_read,
                                .awake = flinch_ode_awake,
                                .sleep = flinch_ode_sleep,
                                .sweep = flinch_ode_sweep,
                                .overlaps = flinch_ode_overlaps,
                                .step = step,
                                .save = save,
                                .restore = restore,
                                .add_box = flinch_ode_add_box,
                                .remove_box = flinch_ode_remove_object,
                                .destroy = destroy,
                                .grow = grow,
                                .clear = clear,
                                .gravity = gravity,
                                .shift = shift,
                                .next_mover = flinch_ode_next_mover,
                                .sweep_mover = flinch_ode_sweep_mover,
                                .push = flinch_ode_push,
                                .add_shape = flinch_ode_add_shape,
                                .remove_shape = flinch_ode_remove_shape,
                                .add_object = flinch_ode_add_object,
                                .read_object = flinch_ode_read_object,
                                .write_object = flinch_ode_write_object};
    return FLINCH_OK;
}
