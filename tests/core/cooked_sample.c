#include "cooked_sample.h"

static void add_clips(figure *body) {
    int32_t pelvis = body->roles[FLINCH_ROLE_PELVIS], arm = body->roles[FLINCH_ROLE_UPPER_ARM_L];
    const figure_key lunge[] = {{pelvis, 0, quat_identity(), v3(0, 0, 0)},
                                {pelvis, 0.5f, quat_about(v3(0, 1, 0), 0.4f), v3(0, 0, 0.5f)},
                                {arm, 0, quat_identity(), v3(0, 0, 0)},
                                {arm, 0.5f, quat_about(v3(0, 0, 1), 1), v3(0, 0, 0)}};
    figure_add_clip(body, "lunge", lunge, COUNT_OF(lunge));
    const flinch_track nod = {.joint = body->roles[FLINCH_ROLE_HEAD],
                              .channel = FLINCH_CHANNEL_ROTATION,
                              .key_count = 2,
                              .times = (const float[]){0, 1},
                              .values = (const float[]){0, 0, 0, 1, 0.6f, 0, 0, 0.8f}};
    flinch_clip_def exact = flinch_default_clip_def(body->skeleton);
    exact.name = "nod";
    exact.tracks = &nod;
    exact.track_count = 1;
    exact.tolerance = 0; /* so that it keeps its keys */
    check_ok(flinch_clip_create(&exact, &body->clips[body->model.clip_count++], NULL));
}

static void add_looks(cooked_sample *made) {
    flinch_model *model = &made->body.model;
    flinch_mesh_def mesh = *flinch_mesh_data(model->mesh);
    float *values = calloc(4 * (size_t)mesh.vertex_count, sizeof *values);
    check(values, "out of memory");
    for (int32_t i = 0; i < mesh.vertex_count; i++)
        values[4 * i] = values[4 * i + 3] = 1;
    mesh.tangents = mesh.uvs = mesh.colors = values;
    check_ok(flinch_mesh_create(&mesh, &made->mesh, NULL));
    free(values);

    static const uint32_t vertices[] = {1, 5};
    static const vec3 offsets[] = {{0, 0.01f, 0}, {0.02f, 0, 0}};
    static const float times[] = {0, 0.5f}, weights[] = {0, 1};
    static const flinch_image image = {.bytes = (const uint8_t *)"\x89PNG!", .size = 5};
    static const flinch_part part = {.name = "skin", .index_count = 30, .color = {1, 0.5f, 0.25f, 1}};
    static const flinch_morph morph = {.name = "smile", .positions = {2, vertices, offsets}};
    static const flinch_morph_track track = {
        .morph_count = 1, .key_count = 2, .times = times, .values = weights};
    static const char *const followed[FIGURE_MAX_JOINTS] = {NULL, "Hips"};
    static const flinch_clip_source source = {.path = "art/moves.bvh",
                                              .clip_count = 1,
                                              .fit = FLINCH_FIT_BY_ROLE,
                                              .scale = 0.5f,
                                              .joints = followed};
    model->mesh = made->mesh;
    model->images = &image;
    model->parts = &part;
    model->morphs = &morph;
    model->morph_tracks = &track;
    model->clip_sources = &source;
    model->image_count = model->part_count = model->morph_count = 1;
    model->morph_track_count = model->clip_source_count = 1;
    model->role_joints = made->body.roles;
    model->role_count = FLINCH_ROLE_COUNT;
}

static void add_montages(flinch_profile *profile) {
    static const flinch_mask_def mask = {.joint = "chest", .weight = 0.75f};
    static const flinch_slot_def slot = {.name = "upper", .group = "arms", .mask = &mask, .mask_count = 1};
    static const flinch_section_def sections[] = {{.name = "out"},
                                                  {.name = "back", .start = 0.25, .ends = true}};
    static const flinch_notify_def notify = {
        .name = "swing", .time = 0.1, .duration = 0.2, .branching = true};
    static const flinch_curve_key keys[] = {{0, 0}, {0.5, 2}};
    static const flinch_curve_def curve = {.name = "reach", .keys = keys, .key_count = 2};
    static const flinch_warp_def warp = {
        .name = "close", .start = 0.1, .end = 0.3, .reaches = FLINCH_WARP_POSITION};
    static const flinch_notify_def step = {.name = "step", .time = 0.1};
    static flinch_clip_settings settings;
    static flinch_segment_def lunge, nod;
    static flinch_montage_def montages[2];
    lunge = flinch_default_segment_def("lunge");
    lunge.loops = 2;
    nod = flinch_default_segment_def("nod");
    nod.cut = true;
    montages[0] = flinch_default_montage_def("attack");
    montages[0].segments = &lunge;
    montages[0].sections = sections;
    montages[0].notifies = &notify;
    montages[0].curves = &curve;
    montages[0].section_count = 2;
    montages[0].segment_count = montages[0].notify_count = montages[0].curve_count = 1;
    montages[0].root_motion = true;
    montages[0].seam_blend = 0.1;
    montages[0].warps = &warp;
    montages[0].warp_count = 1;
    montages[1] = flinch_default_montage_def("agree");
    montages[1].slot = "upper";
    montages[1].segments = &nod;
    montages[1].segment_count = 1;
    montages[1].blend_in_curve = FLINCH_BLEND_INERTIAL;
    settings = flinch_default_clip_settings("lunge");
    settings.notifies = &step;
    settings.notify_count = 1;
    settings.root_motion = settings.gait = true;
    settings.stride_start = 0.2;
    profile->clip_settings = &settings;
    profile->clip_settings_count = 1;
    profile->slots = &slot;
    profile->slot_count = 1;
    profile->montages = montages;
    profile->montage_count = 2;
}

static void add_overrides(flinch_profile *profile) {
    static const flinch_role_def role = {.role = FLINCH_ROLE_HEAD, .joint = "head"};
    static const flinch_reaction_def reaction = {.side = FLINCH_SIDE_LEFT, .montage = "agree"};
    static const flinch_joint_pair pair = {.joint = "pelvis", .source = "Hips"};
    static const flinch_clip_file_def clip_file = {.name = "moves.bvh", .pairs = &pair, .pair_count = 1};
    static const char *const joints[] = {"head"};
    static flinch_body_def body;
    static flinch_region_def region;
    body = flinch_default_body_def("head");
    body.has_mass = true;
    body.mass = 7;
    region = flinch_default_region_def("face");
    region.joints = joints;
    region.joint_count = 1;
    region.dent.impact = 0.75f;
    profile->roles = &role;
    profile->bodies = &body;
    profile->regions = &region;
    profile->reactions = &reaction;
    profile->clip_files = &clip_file;
    profile->role_count = profile->body_count = profile->region_count = 1;
    profile->reaction_count = profile->clip_file_count = 1;
    profile->tuning.poise = 2;
    profile->tuning.busy_hand_r = true;
}

void cooked_sample_make(cooked_sample *made) {
    static flinch_spring_def braid = {
        .stiffness = 1, .drag = 0.4f, .radius = 0.01f, .gravity = {0, -0.2f, 0}};
    figure_make(&made->body, (figure_def){.cloaked = true});
    braid.joint = flinch_skeleton_find(made->body.skeleton, "hair_1");
    made->body.model.springs = &braid;
    made->body.model.spring_count = 1;
    add_clips(&made->body);
    add_looks(made);
    made->profile = flinch_default_profile();
    add_montages(&made->profile);
    add_overrides(&made->profile);
    figure_rig(&made->body, &made->profile);
}

void cooked_sample_free(cooked_sample *made) {
    check_ok(flinch_rig_destroy(made->body.rig));
    made->body.rig = NULL;
    flinch_mesh_destroy(made->mesh);
    figure_free(&made->body);
}

cooked_file cook(const flinch_model *model, const flinch_profile *profile) {
    flinch_rig_def def = flinch_default_rig_def(model);
    def.profile = profile;
    cooked_file file;
    flinch_error error;
    check(flinch_cook(&def, cooked_keep, &file, &error) == FLINCH_OK, "%s", error.message);
    return file;
}

flinch_model *load_cooked(cooked_file file) {
    flinch_cooked_def def = flinch_default_cooked_def(file.bytes, file.size);
    flinch_model *model;
    flinch_error error;
    check(flinch_cooked_load(&def, &model, &error) == FLINCH_OK, "%s", error.message);
    return model;
}
