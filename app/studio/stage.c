#include "studio/stage.h"

#include "base/maths.h"
#include "record/scene_view.h"

/* Scenery reaches further on the side that the camera looks toward. */
#define WIDTH 4.5f
#define ASIDE (-1.4f)
#define STEP_COUNT 8
#define STEP_RISE 0.17f
#define STEP_TREAD 0.3f
#define SLOPE_DEGREES 18
#define CROWD_SIZE 7
#define CROWD_SPACING 1.1f

static const struct {
    const char *name;
    stage_view view;
} stages[STAGE_COUNT] = {{"Flat", {32, 10, 1}},    {"Stairs", {48, 28, 1.6f}},     {"Slope", {55, 16, 1.6f}},
                         {"Wall", {32, 10, 1.2f}}, {"Low ceiling", {32, 5, 1.2f}}, {"Crowd", {20, 14, 1}},
                         {"Scene", {45, 22, 1.3f}}};

const char *stage_name(stage_kind kind) {
    return stages[kind].name;
}

stage_view stage_view_of(stage_kind kind) {
    return stages[kind].view;
}

/* Stages are laid out for a person of 1.8 m who faces +Z. */
static float unit_of(const stage *self) {
    return character_height(&self->characters[0]) / 1.8f;
}

static quat facing_of(const stage *self) {
    return quat_about(v3(0, 1, 0), character_front(&self->characters[0]));
}

static dvec3 place(const stage *self, vec3 point) {
    return dv3_add(dv3(0, 0, 0), quat_rotate(facing_of(self), v3_scale(point, unit_of(self))));
}

static void add_box(stage *self, vec3 center, vec3 size, float tilt) {
    scene_obstacle *box = &self->boxes[self->shown.obstacle_count++];
    *box = scene_default_obstacle();
    box->center = place(self, center);
    box->rotation = quat_mul(facing_of(self), quat_about(v3(1, 0, 0), tilt));
    box->shape.size = v3_scale(size, unit_of(self));
}

static void build_stairs(stage *self) {
    float top = STEP_COUNT * STEP_RISE;
    add_box(self, v3(ASIDE, top / 2, 0.15f), v3(WIDTH, top, 0.9f), 0);
    for (int step = 1; step < STEP_COUNT; step++) {
        float height = top - (float)step * STEP_RISE;
        add_box(self, v3(ASIDE, height / 2, -0.3f - STEP_TREAD * ((float)step - 0.5f)),
                v3(WIDTH, height, STEP_TREAD), 0);
    }
    self->characters[0].position = place(self, v3(0, top, 0));
}

static void build_slope(stage *self) {
    float tilt = radians(SLOPE_DEGREES), below = 3.5f, above = 1.5f, thickness = 0.3f;
    vec3 uphill = v3(0, sinf(tilt), cosf(tilt)), normal = v3(0, cosf(tilt), -sinf(tilt));
    vec3 feet = v3(0, below * sinf(tilt), 0);
    add_box(self,
            v3_along(v3_along(v3(ASIDE, feet.y, 0), uphill, (above - below) / 2), normal, -thickness / 2),
            v3(WIDTH, thickness, above + below), -tilt);
    self->characters[0].position = place(self, feet);
}

/* A shelf to be knocked under. */
static void build_ceiling(stage *self) {
    add_box(self, v3(ASIDE, 1.45f, -1.8f), v3(WIDTH, 0.1f, 2.6f), 0);
    for (int corner = 0; corner < 4; corner++)
        add_box(
            self,
            v3(ASIDE + (WIDTH / 2 - 0.05f) * (corner & 1 ? 1.0f : -1.0f), 0.7f, corner & 2 ? -0.55f : -3.05f),
            v3(0.1f, 1.4f, 0.1f), 0);
}

static void build_crowd(stage *self) {
    static const char *const names[CROWD_SIZE] = {"hero",    "extra_1", "extra_2", "extra_3",
                                                  "extra_4", "extra_5", "extra_6"};
    static const vec3 places[CROWD_SIZE] = {{0, 0, 0},      {-0.5f, 0, -0.9f}, {0.5f, 0, -0.9f},
                                            {-1, 0, -1.8f}, {0, 0, -1.8f},     {1, 0, -1.8f},
                                            {0, 0, -2.9f}};
    for (int32_t i = 0; i < CROWD_SIZE; i++) {
        self->characters[i] = self->characters[0];
        self->characters[i].name = names[i];
        self->characters[i].position = place(self, v3_scale(places[i], CROWD_SPACING));
    }
    self->shown.character_count = CROWD_SIZE;
}

static void build_wall(stage *self) {
    add_box(self, v3(0, 1.2f, -1), v3(3.6f, 2.4f, 0.2f), 0);
}

static void build(stage *self, const scene_character *subject) {
    static void (*const builders[STAGE_COUNT])(stage *) = {[STAGE_STAIRS] = build_stairs,
                                                           [STAGE_SLOPE] = build_slope,
                                                           [STAGE_WALL] = build_wall,
                                                           [STAGE_CEILING] = build_ceiling,
                                                           [STAGE_CROWD] = build_crowd};
    self->shown = scene_default();
    self->shown.obstacles = self->boxes;
    self->shown.character_count = 1;
    self->subject = 0;
    self->characters[0] = *subject;
    self->characters[0].position = dv3(0, 0, 0);
    if (builders[self->kind])
        builders[self->kind](self);
}

void stage_set(stage *self, const source *from, stage_kind kind) {
    const scene_character *subject = &from->shown.characters[from->subject];
    self->kind = kind == STAGE_SCENE && !from->loaded ? STAGE_FLAT : kind;
    if (self->kind == STAGE_SCENE) {
        self->shown = from->shown;
        self->subject = from->subject;
        for (int32_t i = 0; i < from->shown.character_count; i++)
            self->characters[i] = from->shown.characters[i];
    } else {
        build(self, subject);
    }
    self->shown.characters = self->characters;
    for (int32_t i = 0; i < self->shown.character_count; i++)
        if (self->characters[i].rig == subject->rig)
            self->characters[i].rig = NULL;
}
