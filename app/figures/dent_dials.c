/* Draws the pictures in docs/dents.md: `dent_dials DIALS.png SETTINGS.png`. */
#include "base/error.h"
#include "base/maths.h"
#include "base/memory.h"
#include "flinch/dent.h"
#include "flinch/rig.h"
#include "mannequin/mannequin.h"
#include "render/render.h"

#define GUTTER 4
#define PLOT_HEIGHT 56
#define CAPTION_HEIGHT 22
#define MOST_VALUES 3
#define VIEW_RADIUS 0.25f
#define PLOT_STEPS 512

/* One column of a figure. */
typedef struct dial {
    const char *key;
    float values[MOST_VALUES];
} dial;

typedef struct figure {
    const dial *dials;
    int32_t columns, rows, cell_size;
    float text_size;
} figure;

static const dial simple_dials[] = {
    {"impact", {0.5f, 1, 2}}, {"reach", {0.6f, 1, 1.4f}}, {"focus", {0.5f, 1, 3}}, {"rebound", {0.5f, 1, 2}}};

static const dial details[] = {{"dent_radius", {0.2f, 0.8f}},   {"ring_start", {0, 0.7f}},
                               {"ring_end", {0.6f, 1}},         {"max_dent_depth", {0.05f, 0.35f}},
                               {"max_ring_height", {0, 0.25f}}, {"dent_falloff", {0.5f, 6}},
                               {"ring_falloff", {0.5f, 6}}};

/* The mannequin at rest, to be struck in the chest. */
typedef struct subject {
    flinch_model *model;
    flinch_rig *rig;
    renderer *painter;
    render_model *looks;
    font *face;
    mat3x4 *skinning;
    flinch_region_def torso;
    flinch_dent_signal blow;
    float radius;
} subject;

/* The foremost skin on the middle line, at the height of the torso's centre. */
static vec3 breastbone(const flinch_mesh_def *mesh, vec3 center) {
    vec3 found = center;
    for (const float *at = mesh->positions; at < mesh->positions + 3 * mesh->vertex_count; at += 3) {
        vec3 vertex = v3(at[0], at[1], at[2]);
        if (hypotf(vertex.x - center.x, vertex.y - center.y) < 0.02f)
            found.z = max_f(found.z, vertex.z);
    }
    return found;
}

static flinch_status load_subject(subject *made, flinch_error *error) {
    TRY(flinch_mannequin_create(FLINCH_MANNEQUIN_FINE, &made->model, error));
    flinch_rig_def def = flinch_default_rig_def(made->model);
    TRY(flinch_rig_create(&def, &made->rig, error));
    TRY(renderer_create_headless(&made->painter, error));
    TRY(render_model_create(made->model, &made->looks, error));
    TRY(font_create(&made->face, error));
    const flinch_mesh_def *mesh = flinch_mesh_data(made->model->mesh);
    made->skinning = malloc((size_t)mesh->bone_count * sizeof *made->skinning);
    if (!made->skinning)
        return FAIL(error, FLINCH_OUT_OF_MEMORY, "out of memory");
    flinch_mesh_matrices(made->model->mesh, flinch_skeleton_rest_matrices(mesh->skeleton), made->skinning);
    const flinch_region_set *regions = flinch_rig_regions(made->rig);
    int32_t torso = flinch_region_set_find(regions, "torso");
    made->torso = flinch_region_set_data(regions)->regions[torso];
    made->torso.dent = flinch_default_dent_settings();
    made->torso.dent.effect_radius = 0.3f; /* so that the whole ring lies on the chest */
    made->radius = flinch_region_set_info(regions, torso)->radius;
    made->blow = flinch_default_dent_signal();
    made->blow.point =
        breastbone(mesh, v3_add(flinch_region_set_info(regions, torso)->center, v3(0, 0.1f, 0)));
    made->blow.normal = v3(0, 0, 1);
    made->blow.response.attack = 0;
    return FLINCH_OK;
}

static flinch_status strike(const subject *who, const flinch_region_def *region, flinch_dent_block *block,
                            flinch_error *error) {
    const mat3x4 *joints = flinch_skeleton_rest_matrices(who->model->skeleton);
    flinch_region_set_def def = flinch_default_region_set_def(who->model->mesh);
    def.regions = region;
    def.region_count = 1;
    flinch_region_set *set;
    TRY(flinch_region_set_create(&def, &set, error));
    flinch_dents *dents = flinch_dents_init(set, malloc(flinch_dents_size(set)));
    flinch_status status = flinch_dents_signal(dents, set, joints, 0, &who->blow, error);
    if (status == FLINCH_OK)
        status = flinch_dents_block(dents, set, joints, 1, block);
    free(dents);
    flinch_region_set_destroy(set);
    return status;
}

static void draw_chest(const subject *who, const flinch_dent_block *block, picture *cell) {
    vec3 at = who->blow.point;
    render_character character = {
        .model = who->looks, .skinning = who->skinning, .dents = block, .to_world = mat_identity()};
    render_scene view = {
        .camera = {.target = dv3_add(dv3(0, 0, 0), at), .yaw = 0.35f, .pitch = 0.1f, .radius = VIEW_RADIUS},
        .stature = flinch_rig_data(who->rig)->height,
        .characters = &character,
        .character_count = 1};
    renderer_draw_picture(who->painter, &view, cell);
}

/* The cut through the contact, at the picture's scale across and twice that in depth. */
static flinch_status draw_cut(const subject *who, const flinch_dent_settings *settings, picture *page,
                              int32_t left, int32_t top, int32_t width) {
    float heights[PLOT_STEPS], reach, scale = (float)width / (2 * VIEW_RADIUS);
    TRY(flinch_dent_cross_section(settings, NULL, who->radius, heights, PLOT_STEPS, &reach));
    for (int32_t x = 0; x < width; x++) {
        float out = fabsf((float)x + 0.5f - (float)width / 2) / scale / reach;
        float skin = PLOT_HEIGHT * 0.42f - 2 * scale * (out < 1 ? heights[(int32_t)(out * PLOT_STEPS)] : 0);
        int32_t y = (int32_t)ceilf(skin);
        picture_fill(page, left + x, top + y - 1, 1, 1, 0xffb45400 | (uint32_t)(255 * ((float)y - skin)));
        picture_fill(page, left + x, top + y, 1, PLOT_HEIGHT - y, 0xffb454ff);
    }
    return FLINCH_OK;
}

static flinch_status draw_cell(const subject *who, const figure *plan, int32_t index, picture *cell,
                               picture *page, flinch_error *error) {
    int32_t column = index % plan->columns, row = index / plan->columns, size = plan->cell_size, setting = 0;
    const dial *turned = &plan->dials[column];
    while (strcmp(flinch_dent_setting_at(setting)->key, turned->key) != 0)
        setting++;
    flinch_region_def region = who->torso;
    flinch_dent_block block;
    TRY(flinch_dent_setting_set(&region.dent, setting, turned->values[row], error));
    TRY(strike(who, &region, &block, error));
    draw_chest(who, &block, cell);
    int32_t left = GUTTER + column * (size + GUTTER),
            top = row * (CAPTION_HEIGHT + size + PLOT_HEIGHT + GUTTER);
    char caption[64];
    (void)snprintf(caption, sizeof caption, "%s %g", turned->key, (double)turned->values[row]);
    picture_text(page, who->face, caption, left + 2, top + 3, left + size, plan->text_size, 0xdde2eaff);
    for (size_t y = 0; y < (size_t)size; y++)
        memcpy(page->pixels + 4 * (((size_t)(top + CAPTION_HEIGHT) + y) * (size_t)page->width + (size_t)left),
               cell->pixels + 4 * y * (size_t)size, 4 * (size_t)size);
    return draw_cut(who, &region.dent, page, left, top + CAPTION_HEIGHT + size, size);
}

static flinch_status draw_figure(const subject *who, figure plan, const char *path, flinch_error *error) {
    picture cell = {0}, page = {0};
    flinch_status status = picture_create(plan.cell_size, plan.cell_size, &cell, error);
    if (status == FLINCH_OK)
        status = picture_create(plan.columns * (plan.cell_size + GUTTER) + GUTTER,
                                plan.rows * (CAPTION_HEIGHT + plan.cell_size + PLOT_HEIGHT + GUTTER), &page,
                                error);
    if (status == FLINCH_OK)
        picture_fill(&page, 0, 0, page.width, page.height, 0x14171cff);
    for (int32_t i = 0; status == FLINCH_OK && i < plan.columns * plan.rows; i++)
        status = draw_cell(who, &plan, i, &cell, &page, error);
    if (status == FLINCH_OK)
        status = picture_write_png(&page, path, error);
    picture_destroy(&page);
    picture_destroy(&cell);
    return status;
}

static flinch_status draw_figures(subject *who, char *const *paths, flinch_error *error) {
    TRY(load_subject(who, error));
    TRY(draw_figure(who, (figure){simple_dials, COUNT_OF(simple_dials), 3, 200, 16}, paths[0], error));
    return draw_figure(who, (figure){details, COUNT_OF(details), 2, 136, 13}, paths[1], error);
}

int main(int argc, char **argv) {
    flinch_error error = {FLINCH_BAD_ARGUMENT, "usage: dent_dials DIALS.png SETTINGS.png"};
    subject who = {0};
    bool drawn = argc == 3 && draw_figures(&who, argv + 1, &error) == FLINCH_OK;
    if (!drawn)
        (void)fprintf(stderr, "%s\n", error.message);
    free(who.skinning);
    font_destroy(who.face);
    render_model_destroy(who.looks);
    renderer_destroy(who.painter);
    assert_ok(flinch_rig_destroy(who.rig));
    flinch_mannequin_destroy(who.model);
    return drawn ? EXIT_SUCCESS : EXIT_FAILURE;
}
