#include "support/ball.h"

static const char *const joint_names[BALL_JOINTS] = {"low", "high"};

flinch_region_def ball_region(const char *name, const char *joints) {
    flinch_region_def def = flinch_default_region_def(name);
    def.joints = joint_names + !strcmp(joints, "high");
    def.joint_count = strcmp(joints, "both") ? 1 : 2;
    return def;
}

static void make_skeleton(ball *self) {
    const int32_t parents[BALL_JOINTS] = {FLINCH_NONE, BALL_LOW};
    flinch_transform rest[BALL_JOINTS] = {transform_identity(), transform_identity()};
    rest[BALL_LOW].translation.y = -0.5f;
    rest[BALL_HIGH].translation.y = 1;
    flinch_skeleton_def def = flinch_default_skeleton_def();
    def.joint_count = BALL_JOINTS;
    def.names = joint_names;
    def.parents = parents;
    def.rest = rest;
    check_ok(flinch_skeleton_create(&def, &self->skeleton, NULL));
    memcpy(self->joints, flinch_skeleton_rest_matrices(self->skeleton), sizeof self->joints);
}

typedef struct ball_arrays {
    ball_skin skin;
    uint16_t bones[BALL_VERTICES][4];
    float weights[BALL_VERTICES][4];
    uint32_t indices[BALL_RINGS * BALL_SECTORS][6];
} ball_arrays;

static void fill_arrays(ball_arrays *arrays) {
    const uint32_t corners[6] = {0, 1, BALL_SECTORS + 1, 1, BALL_SECTORS + 2, BALL_SECTORS + 1};
    for (int i = 0; i < BALL_VERTICES; i++) {
        int ring = i / (BALL_SECTORS + 1), sector = i % (BALL_SECTORS + 1);
        float down = PI_F * (float)ring / BALL_RINGS,
              round = 2 * PI_F * (float)(sector % BALL_SECTORS) / BALL_SECTORS;
        vec3 p = v3(sinf(down) * cosf(round), cosf(down), sinf(down) * sinf(round));
        arrays->skin.positions[i] = p;
        arrays->skin.tangents[i] = quat_of(-sinf(round), 0, cosf(round), ring % 2 ? 1 : -1);
        arrays->bones[i][0] = BALL_HIGH;
        arrays->weights[i][0] = clamp_f((p.y + 0.23f) / 0.4f, 0, 1);
        arrays->weights[i][1] = 1 - arrays->weights[i][0];
        for (int corner = 0; corner < 6 && ring < BALL_RINGS && sector < BALL_SECTORS; corner++)
            arrays->indices[ring * BALL_SECTORS + sector][corner] = (uint32_t)i + corners[corner];
    }
}

static void make_mesh(ball *self, flinch_simd simd) {
    ball_arrays *arrays = calloc(1, sizeof *arrays);
    check(arrays, "out of memory");
    fill_arrays(arrays);
    const flinch_bone bones[BALL_JOINTS] = {{BALL_LOW, mat_inverse(&self->joints[BALL_LOW])},
                                            {BALL_HIGH, mat_inverse(&self->joints[BALL_HIGH])}};
    flinch_mesh_def def = flinch_default_mesh_def(self->skeleton);
    def.bones = bones;
    def.bone_count = BALL_JOINTS;
    def.vertex_count = BALL_VERTICES;
    def.positions = def.normals = (const float *)arrays->skin.positions;
    def.tangents = (const float *)arrays->skin.tangents;
    def.bone_indices = (const uint16_t *)arrays->bones;
    def.bone_weights = (const float *)arrays->weights;
    def.indices = (const uint32_t *)arrays->indices;
    def.index_count = BALL_RINGS * BALL_SECTORS * 6;
    def.simd = simd;
    check_ok(flinch_mesh_create(&def, &self->mesh, NULL));
    free(arrays);
}

ball *ball_create(const flinch_region_def *regions, int32_t count, flinch_simd simd) {
    ball *self = calloc(1, sizeof *self);
    check(self, "out of memory");
    make_skeleton(self);
    make_mesh(self, simd);
    flinch_region_set_def def = flinch_default_region_set_def(self->mesh);
    def.regions = regions;
    def.region_count = count;
    check_ok(flinch_region_set_create(&def, &self->regions, NULL));
    self->dents = flinch_dents_init(self->regions, malloc(flinch_dents_size(self->regions)));
    return self;
}

void ball_destroy(ball *self) {
    free(self->dents);
    flinch_region_set_destroy(self->regions);
    flinch_mesh_destroy(self->mesh);
    flinch_skeleton_destroy(self->skeleton);
    free(self);
}

static void skin_into(const ball *self, const flinch_dent_block *dents, ball_skin *out) {
    flinch_skin_def def = flinch_default_skin_def(self->mesh);
    def.skinning = self->skinning;
    def.dents = dents;
    def.positions = (float *)out->positions;
    def.normals = (float *)out->normals;
    def.tangents = (float *)out->tangents;
    check_ok(flinch_skin(&def));
}

void ball_update(ball *self) {
    flinch_mesh_matrices(self->mesh, self->joints, self->skinning);
    check_ok(flinch_dents_block(self->dents, self->regions, self->joints, 1, &self->block));
    skin_into(self, NULL, &self->plain);
    skin_into(self, &self->block, &self->dented);
}

float ball_high_weight(const ball *self, int32_t vertex) {
    const flinch_mesh_def *data = flinch_mesh_data(self->mesh);
    float heaviest = data->bone_weights[4 * vertex];
    return data->bone_indices[4 * vertex] == BALL_HIGH ? heaviest : 1 - heaviest;
}

flinch_dent_signal ball_signal(vec3 direction) {
    flinch_dent_signal signal = flinch_default_dent_signal();
    signal.point = v3_unit_or(direction, direction);
    signal.normal = direction;
    signal.response.attack = 0;
    signal.response.hold = 1;
    return signal;
}

flinch_status ball_press(ball *self, int32_t region, flinch_dent_signal signal) {
    return flinch_dents_signal(self->dents, self->regions, self->joints, region, &signal, NULL);
}

static void randomise(flinch_dent_settings *dent, uint64_t *seed) {
    dent->order = random_below(seed, 3);
    dent->composition = random_below(seed, 2) ? FLINCH_COMPOSITION_ADDITIVE : FLINCH_COMPOSITION_RESKINNING;
    dent->impact = random_between(seed, 0.5f, 2);
    dent->rebound = random_between(seed, 0.5f, 2);
    dent->reach = random_between(seed, 0.7f, 1.4f);
    dent->ring_start = random_between(seed, 0, 0.5f);
    dent->ring_end = random_between(seed, 0.7f, 1);
    dent->normal_depth = random_between(seed, 0.3f, 2);
    if (random_below(seed, 3)) {
        dent->focus = random_between(seed, 0.8f, 2);
        dent->dent_falloff = random_between(seed, 1.25f, 4);
        dent->ring_falloff = random_between(seed, 1.25f, 4);
    }
}

ball *ball_create_random(uint64_t seed, flinch_simd simd, flinch_dent_signal *signals) {
    flinch_region_def regions[BALL_JOINTS] = {ball_region("under", "low"), ball_region("top", "high")};
    randomise(&regions[0].dent, &seed);
    randomise(&regions[1].dent, &seed);
    ball *self = ball_create(regions, BALL_JOINTS, simd);
    for (int32_t i = 0; i < BALL_JOINTS * BALL_RANDOM_CONTACTS; i++) {
        flinch_dent_signal signal = ball_signal(v3_along(v3(1, 0, 0), random_direction(&seed), 0.4f));
        signal.magnitude = random_between(&seed, 0.6f, 1.3f);
        signal.blend_weight = random_between(&seed, 0.6f, 1.3f);
        signal.response.dent_strength = random_between(&seed, 0, 2);
        signal.response.ring_strength = random_between(&seed, 0, 2);
        signal.response.radius_scale = random_between(&seed, 0.6f, 1.4f);
        check_ok(ball_press(self, i / BALL_RANDOM_CONTACTS, signal));
        if (signals)
            signals[i] = signal;
    }
    ball_update(self);
    return self;
}
