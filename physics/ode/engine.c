#include "engine.h"

#include "base/error.h"
#include "common/saved.h"

#include <float.h>
#include <pthread.h>
#include <stdlib.h>

#define STATE_KIND 0x65646f
#define SOLVER_ITERATIONS 40

/* ODE's start-up count, random sequence and default job runner are process-wide and unguarded. */
static pthread_mutex_t ode_lock = PTHREAD_MUTEX_INITIALIZER;

static void empty_slot(engine *self, int32_t slot) {
    flinch_ode_leave(self, slot);
    self->body_count -= self->slots[slot] ? self->slots[slot]->count : 0;
    free(self->slots[slot]);
    self->slots[slot] = NULL;
}

static flinch_status reserve(void *context, int32_t slot_count) {
    engine *self = context;
    if (slot_count < 0)
        return FLINCH_BAD_ARGUMENT;
    if (slot_count && self->slot_count)
        return FLINCH_IN_USE;
    if (slot_count > self->def.max_bodies)
        return FLINCH_PHYSICS_FULL;
    ragdoll **slots = slot_count ? calloc(2 * (size_t)slot_count, sizeof(ragdoll *)) : NULL;
    if (slot_count && !slots)
        return FLINCH_OUT_OF_MEMORY;
    for (int32_t slot = 0; slot < self->slot_count; slot++)
        free(self->slots[slot]);
    free(self->slots);
    self->slots = slots;
    self->moving = slots ? slots + slot_count : NULL;
    self->slot_count = slot_count;
    self->body_count = 0;
    return FLINCH_OK;
}

static flinch_status build(void *context, int32_t slot, const flinch_physics_body *bodies, int32_t count) {
    engine *self = context;
    if (slot < 0 || slot >= self->slot_count)
        return FLINCH_OUT_OF_RANGE;
    empty_slot(self, slot);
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
    if (!(seconds >= 0 && seconds <= FLT_MAX))
        return FLINCH_BAD_ARGUMENT;
    if (seconds == 0)
        return FLINCH_OK;
    pthread_mutex_lock(&ode_lock);
    flinch_status status = flinch_ode_tick(context, seconds);
    pthread_mutex_unlock(&ode_lock);
    return status;
}

static void wake_around_box(engine *self, uint32_t id) {
    vec3 low, high;
    flinch_ode_box_bounds(self, &self->boxes[box_index(id)], 0, &low, &high);
    flinch_ode_wake_around(self, low, high);
}

static flinch_status add_box(void *context, const flinch_box *box, uint32_t *id) {
    engine *self = context;
    TRY(boxes_add(self->boxes, &self->boxes_used, self->def.max_boxes, box, id));
    wake_around_box(self, *id);
    return FLINCH_OK;
}

static flinch_status remove_box(void *context, uint32_t id) {
    engine *self = context;
    TRY(boxes_remove(self->boxes, self->boxes_used, id));
    wake_around_box(self, id);
    return FLINCH_OK;
}

/* Starts with all that `restore` checks before it changes anything. */
static size_t save(void *context, void *state, size_t capacity) {
    const engine *self = context;
    saved_writer writer = {state, capacity, 0};
    int32_t counts[] = {self->slot_count, self->boxes_used};
    saved_write(&writer, counts, sizeof counts);
    for (int32_t slot = 0; slot < self->slot_count; slot++) {
        int32_t count = self->slots[slot] && self->slots[slot]->inside ? self->slots[slot]->count : 0;
        saved_write(&writer, &count, sizeof count);
    }
    saved_write(&writer, self->boxes, (size_t)self->boxes_used * sizeof *self->boxes);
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

static flinch_status restore(void *context, const void *state, size_t size) {
    engine *self = context;
    saved_reader reader = saved_open(state, size, STATE_KIND);
    int32_t slot_count = next_count(&reader), boxes_used = next_count(&reader);
    if (reader.failed || slot_count != self->slot_count || boxes_used > self->def.max_boxes)
        return FLINCH_BAD_SNAPSHOT;
    saved_reader counts = reader;
    for (int32_t slot = 0; slot < slot_count; slot++) {
        int32_t count = next_count(&reader);
        if (count && (!self->slots[slot] || self->slots[slot]->count != count))
            return FLINCH_BAD_SNAPSHOT;
    }
    self->boxes_used = boxes_used;
    saved_read(&reader, self->boxes, (size_t)boxes_used * sizeof *self->boxes);
    for (int32_t slot = 0; slot < slot_count; slot++) {
        ragdoll *doll = self->slots[slot];
        bool inside = next_count(&counts) > 0;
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
    (void)reserve(self, 0);
    free(self->boxes);
    free(self->box_bodies);
    free(self);
}

static void destroy(void *context) {
    engine *self = context;
    pthread_mutex_lock(&ode_lock);
    dJointGroupDestroy(self->joints);
    dWorldDestroy(self->world);
    dCloseODE();
    pthread_mutex_unlock(&ode_lock);
    free_engine(self);
}

static bool start_ode(engine *self) {
    pthread_mutex_lock(&ode_lock);
    bool started = dInitODE2(0);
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
    TRY(flinch_engine_def_check(def, error));
    engine *self = calloc(1, sizeof *self);
    if (!self)
        return FAIL(error, FLINCH_OUT_OF_MEMORY, "no memory for an ODE world");
    self->def = *def;
    self->def.ground_normal = v3_unit_or(def->ground_normal, v3(0, 1, 0));
    self->boxes = calloc((size_t)def->max_boxes + 1, sizeof(box_entry));
    self->box_bodies = calloc((size_t)def->max_boxes + 1, sizeof(dBodyID));
    if (!self->boxes || !self->box_bodies || !start_ode(self)) {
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
                                .add_box = add_box,
                                .remove_box = remove_box,
                                .destroy = destroy};
    return FLINCH_OK;
}
