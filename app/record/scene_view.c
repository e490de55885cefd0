#include "record/scene_view.h"

#include "base/error.h"
#include "base/maths.h"
#include "base/memory.h"
#include "flinch/debug_draw.h"
#include "record/morphed_shape.h"
#include "record/solids.h"

#define MAX_LINES 65536
/* A camera frames the vertices that lie farthest in the 26 directions of a cube, and an even spread. */
#define OUTLINE_SIZE 160

/* What the characters of one model share. */
typedef struct look {
    const flinch_model *model;
    render_model *drawn;
    uint32_t outline[OUTLINE_SIZE];
} look;

struct scene_view {
    arena memory;
    look *looks;
    int32_t *character_looks;
    render_character *characters;
    flinch_dent_block *dents;
    float **bone_colors;
    morphed_shape *morphed;
    render_box *boxes;
    render_solid *shapes; /* of each obstacle, and then of a ball of radius 1 */
    render_solid *solids;
    render_line *lines;
    dvec3 *points;
    int32_t look_count, line_count;
};

const char *overlay_name(overlay which) {
    static const char *const names[] = {"skeleton", "bodies", "limits", "regions", "contacts", "capsule"};
    return names[which];
}

uint32_t region_color(int32_t region) {
    static const uint32_t colors[] = {0xf2c14eff, 0xef7d6bff, 0x62a0eaff, 0x74c78cff,
                                      0xb58cf0ff, 0x5fd0d6ff, 0xf096c8ff, 0xb4c85aff};
    return colors[region % COUNT_OF(colors)];
}

float character_front(const scene_character *character) {
    vec3 forward = v3_mul(flinch_rig_data(character->rig)->forward, character->scale);
    return atan2f(forward.x, forward.z) + radians(character->heading);
}

float character_height(const scene_character *character) {
    float height = flinch_rig_data(character->rig)->height;
    return (height > 0 ? height : 1) * fabsf(character->scale.y);
}

vec3 likely_scale(const flinch_rig *rig) {
    const flinch_rig_info *info = flinch_rig_data(rig);
    bool unlikely = info->height > 0 && (info->height < 0.5f || info->height > 3);
    return v3_scale(v3(1, 1, 1), unlikely ? (info->humanoid ? 1.8f : 1.2f) / info->height : 1);
}

static vec3 bind_position(const flinch_mesh_def *mesh, uint32_t vertex) {
    const float *p = mesh->positions + (size_t)vertex * 3;
    return v3(p[0], p[1], p[2]);
}

static void choose_outline(look *self, const flinch_mesh_def *mesh) {
    for (int32_t i = 0; i < OUTLINE_SIZE; i++)
        self->outline[i] = (uint32_t)((int64_t)mesh->vertex_count * i / OUTLINE_SIZE);
    for (int32_t i = 0; i < 27; i++) {
        int32_t x = i % 3 - 1, y = i / 3 % 3 - 1, z = i / 9 - 1;
        vec3 direction = v3((float)x, (float)y, (float)z);
        uint32_t *farthest = &self->outline[i * (OUTLINE_SIZE / 27) + 1];
        for (uint32_t vertex = 0; vertex < (uint32_t)mesh->vertex_count; vertex++)
            if (v3_dot(v3_sub(bind_position(mesh, vertex), bind_position(mesh, *farthest)), direction) > 0)
                *farthest = vertex;
    }
}

static flinch_status add_character(scene_view *self, int32_t character, const flinch_model *model,
                                   flinch_error *error) {
    int32_t found = 0;
    while (found < self->look_count && self->looks[found].model != model)
        found++;
    self->character_looks[character] = found;
    if (found < self->look_count)
        return FLINCH_OK;
    look *added = &self->looks[self->look_count++];
    added->model = model;
    if (model->mesh)
        choose_outline(added, flinch_mesh_data(model->mesh));
    return render_model_create(model, &added->drawn, error);
}

static render_solid solid_of(arena *memory, const scene_obstacle *obstacle) {
    int32_t count = solid_corners(&obstacle->shape, NULL);
    vec3 *corners = count ? ARENA_NEW(memory, vec3, count) : NULL;
    return (render_solid){.scale = 1,
                          .corners = corners,
                          .corner_count = corners ? solid_corners(&obstacle->shape, corners) : 0,
                          .prop = obstacle->mass > 0,
                          .two_sided = obstacle->shape.two_sided};
}

static flinch_status fill(scene_view *self, const scene *shown, flinch_error *error) {
    int32_t count = shown->character_count;
    self->looks = ARENA_NEW(&self->memory, look, count);
    self->character_looks = ARENA_NEW(&self->memory, int32_t, count);
    self->characters = ARENA_NEW(&self->memory, render_character, count);
    self->dents = ARENA_NEW(&self->memory, flinch_dent_block, count);
    self->bone_colors = ARENA_NEW(&self->memory, float *, count);
    self->morphed = ARENA_NEW(&self->memory, morphed_shape, count);
    self->boxes = ARENA_NEW(&self->memory, render_box, shown->obstacle_count);
    self->shapes = ARENA_NEW(&self->memory, render_solid, shown->obstacle_count + 1);
    self->solids = ARENA_NEW(&self->memory, render_solid, shown->obstacle_count + RUNNER_MAX_BALLS);
    const scene_obstacle ball = {.mass = 1, .shape = {.kind = FLINCH_SHAPE_CAPSULE, .radius = 1}};
    for (int32_t i = 0; self->shapes && i <= shown->obstacle_count; i++)
        self->shapes[i] = solid_of(&self->memory, i < shown->obstacle_count ? &shown->obstacles[i] : &ball);
    self->lines = ARENA_NEW(&self->memory, render_line, MAX_LINES);
    self->points = ARENA_NEW(&self->memory, dvec3, count * OUTLINE_SIZE);
    if (self->memory.failed)
        return FAIL(error, FLINCH_OUT_OF_MEMORY, "no memory to draw the scene");
    for (int32_t i = 0; i < count; i++)
        TRY(add_character(self, i, shown->characters[i].model, error));
    return FLINCH_OK;
}

flinch_status scene_view_create(const scene *shown, scene_view **made, flinch_error *error) {
    scene_view *self = calloc(1, sizeof *self);
    if (!self)
        return FAIL(error, FLINCH_OUT_OF_MEMORY, "no memory to draw the scene");
    flinch_status status = fill(self, shown, error);
    if (status == FLINCH_OK)
        *made = self;
    else
        scene_view_destroy(self);
    return status;
}

void scene_view_destroy(scene_view *self) {
    if (!self)
        return;
    for (int32_t i = 0; i < self->look_count; i++)
        render_model_destroy(self->looks[i].drawn);
    arena_free(self->memory);
    free(self);
}

/* By its heaviest bone alone, which is near enough to frame it. With no mesh, joints stand in. */
static vec3 outline_point(const look *self, const flinch_draw_data *pose, int32_t index) {
    if (!self->model->mesh)
        return mat_origin(&pose->joints[pose->joint_count * index / OUTLINE_SIZE]);
    const flinch_mesh_def *mesh = flinch_mesh_data(self->model->mesh);
    uint32_t vertex = self->outline[index];
    return mat_point(&pose->skinning[mesh->bone_indices[(size_t)vertex * mesh->influences]],
                     bind_position(mesh, vertex));
}

camera_subject scene_view_subject(scene_view *self, const runner *run, int32_t character) {
    const scene *shown = runner_scene(run);
    camera_subject subject = {.points = self->points, .least_radius = 1e-3f};
    for (int32_t i = 0; i < shown->character_count; i++) {
        if (character != FLINCH_NONE && i != character)
            continue;
        flinch_draw_data pose = flinch_character_draw_data(runner_world(run), runner_character(run, i));
        for (int32_t point = 0; point < OUTLINE_SIZE; point++) {
            vec3 in_model = outline_point(&self->looks[self->character_looks[i]], &pose, point);
            self->points[subject.point_count++] =
                dv3_add(pose.position, mat_vector(&pose.to_world, in_model));
        }
        float height = character_height(&shown->characters[i]);
        subject.margin = max_f(subject.margin, height * 0.1f);
        subject.least_radius = max_f(subject.least_radius, height * 0.6f);
        /* Or the camera would be inside a long creature that it sees end on. */
        const dvec3 *own = &self->points[subject.point_count - OUTLINE_SIZE];
        for (int32_t point = 1; point < OUTLINE_SIZE && !flinch_rig_data(shown->characters[i].rig)->humanoid;
             point++)
            subject.least_radius =
                max_f(subject.least_radius, 0.35f * v3_length(dv3_sub(own[point], own[0])));
    }
    return subject;
}

/* Made when they are first wanted. With no memory for them, the skin keeps its own colours. */
static const float *region_colors(scene_view *self, const scene_character *character, int32_t index) {
    const flinch_region_set *regions = flinch_rig_regions(character->rig);
    if (!regions)
        return NULL;
    const flinch_mesh_def *mesh = flinch_mesh_data(character->model->mesh);
    if (!self->bone_colors[index])
        self->bone_colors[index] = ARENA_NEW(&self->memory, float, mesh->bone_count * 4);
    float *colors = self->bone_colors[index];
    for (int32_t bone = 0; colors && bone < mesh->bone_count; bone++) {
        int32_t region = flinch_region_set_joint_region(regions, mesh->bones[bone].joint);
        uint32_t color = region == FLINCH_NONE ? 0x707070ff : region_color(region);
        for (int channel = 0; channel < 3; channel++)
            colors[bone * 4 + channel] = powf((float)(color >> (24 - 8 * channel) & 255) / 255, 2.2f);
    }
    return colors;
}

static void add_line(void *user, dvec3 from, dvec3 to, uint32_t color) {
    scene_view *self = user;
    if (self->line_count < MAX_LINES)
        self->lines[self->line_count++] = (render_line){from, to, color << 8 | 0xff};
}

static void add_lines(scene_view *self, const runner *run, int32_t character, uint32_t overlays) {
    flinch_debug_draw_def def = flinch_default_debug_draw_def();
    def.line = add_line;
    def.user = self;
    def.only = runner_character(run, character);
    def.skeleton = overlays >> OVERLAY_SKELETON & 1 || !runner_scene(run)->characters[character].model->mesh;
    def.bodies = overlays >> OVERLAY_BODIES & 1;
    def.limits = overlays >> OVERLAY_LIMITS & 1;
    def.contacts = overlays >> OVERLAY_CONTACTS & 1;
    def.capsule = overlays >> OVERLAY_CAPSULE & 1;
    if (overlays || def.skeleton)
        assert_ok(flinch_debug_draw(runner_world(run), &def));
}

static void add_solid(scene_view *self, int32_t shape, const flinch_body_state *state, float scale,
                      render_scene *into) {
    render_solid *solid = &self->solids[into->solid_count++];
    *solid = self->shapes[shape];
    solid->position = state->position;
    solid->rotation = state->rotation;
    solid->scale = scale;
}

static void add_objects(scene_view *self, const runner *run, render_scene *into) {
    const scene *shown = runner_scene(run);
    for (int32_t i = 0; i < shown->obstacle_count; i++) {
        const scene_obstacle *obstacle = &shown->obstacles[i];
        flinch_body_state state = runner_obstacle(run, i);
        if (obstacle->shape.kind == FLINCH_SHAPE_BOX)
            self->boxes[into->box_count++] =
                (render_box){state.position, state.rotation, obstacle->shape.size, obstacle->mass > 0};
        else
            add_solid(self, i, &state, 1, into);
    }
    for (int32_t i = 0; i < RUNNER_MAX_BALLS; i++) {
        flinch_body_state state;
        float radius = runner_ball(run, i, &state);
        if (radius > 0)
            add_solid(self, shown->obstacle_count, &state, radius, into);
    }
}

render_scene scene_view_capture(scene_view *self, const runner *run, const camera *from, uint32_t overlays) {
    const scene *shown = runner_scene(run);
    float stature = shown->character_count ? 0 : 1;
    self->line_count = 0;
    for (int32_t i = 0; i < shown->character_count; i++) {
        flinch_character_id id = runner_character(run, i);
        flinch_draw_data pose = flinch_character_draw_data(runner_world(run), id);
        bool dented =
            pose.dented && flinch_character_dent_block(runner_world(run), id, &self->dents[i]) == FLINCH_OK;
        self->characters[i] = (render_character){
            .model = self->looks[self->character_looks[i]].drawn,
            .skinning = pose.skinning,
            .dents = dented ? &self->dents[i] : NULL,
            .to_world = pose.to_world,
            .origin = pose.position,
            .bone_colors =
                overlays >> OVERLAY_REGIONS & 1 ? region_colors(self, &shown->characters[i], i) : NULL};
        morphed_shape_show(&self->morphed[i], &self->memory, run, i, &self->characters[i]);
        add_lines(self, run, i, overlays);
        stature = max_f(stature, character_height(&shown->characters[i]));
    }
    render_scene captured = {.camera = *from,
                             .stature = stature,
                             .no_floor = !shown->ground,
                             .characters = self->characters,
                             .boxes = self->boxes,
                             .lines = self->lines,
                             .character_count = shown->character_count,
                             .solids = self->solids,
                             .line_count = self->line_count};
    add_objects(self, run, &captured);
    return captured;
}
