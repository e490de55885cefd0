#include "draft.h"

#include <stdio.h>

enum {
    ROOT,
    PELVIS,
    SPINE,
    MID_SPINE,
    CHEST,
    NECK,
    HEAD,
    CROWN,
    CLAVICLE,
    ARM,
    TWIST,
    FOREARM,
    HAND,
    THUMB,
    INDEX,
    PINKY,
    THIGH,
    SHIN,
    FOOT,
    TOE,
    PART_COUNT,
    TAIL = PART_COUNT,
    TAIL_TIP
};

/* The left side's. A part's skin is a tube from its joint to `end`. */
typedef struct part {
    int32_t parent, role;
    vec3 at, end;
    float radius;
} part;

static const part parts[] = {{-1, -1, {0, 0, 0}, {0, 0, 0}, 0},
                             {ROOT, FLINCH_ROLE_PELVIS, {0, 0.95f, 0}, {0, 1.05f, 0}, 0.13f},
                             {PELVIS, FLINCH_ROLE_SPINE, {0, 1.05f, 0}, {0, 1.15f, 0}, 0.12f},
                             {SPINE, -1, {0, 1.15f, 0}, {0, 1.28f, 0}, 0.12f},
                             {MID_SPINE, FLINCH_ROLE_CHEST, {0, 1.28f, 0}, {0, 1.5f, 0}, 0.13f},
                             {CHEST, FLINCH_ROLE_NECK, {0, 1.5f, 0}, {0, 1.58f, 0}, 0.05f},
                             {NECK, FLINCH_ROLE_HEAD, {0, 1.58f, 0}, {0, 1.8f, 0}, 0.095f},
                             {HEAD, -1, {0, 1.8f, 0}, {0, 0, 0}, 0},
                             {CHEST, -1, {0.03f, 1.45f, 0}, {0.19f, 1.45f, 0}, 0.05f},
                             {CLAVICLE, FLINCH_ROLE_UPPER_ARM_L, {0.19f, 1.45f, 0}, {0.33f, 1.45f, 0}, 0.05f},
                             {ARM, -1, {0.33f, 1.45f, 0}, {0.47f, 1.45f, 0}, 0.05f},
                             {ARM, FLINCH_ROLE_LOWER_ARM_L, {0.47f, 1.45f, 0}, {0.73f, 1.45f, 0}, 0.04f},
                             {FOREARM, FLINCH_ROLE_HAND_L, {0.73f, 1.45f, 0}, {0.82f, 1.45f, 0}, 0.035f},
                             {HAND, -1, {0.77f, 1.45f, 0.04f}, {0.82f, 1.45f, 0.07f}, 0.01f},
                             {HAND, -1, {0.83f, 1.45f, 0.02f}, {0.91f, 1.45f, 0.02f}, 0.01f},
                             {HAND, -1, {0.82f, 1.45f, -0.02f}, {0.89f, 1.45f, -0.02f}, 0.01f},
                             {PELVIS, FLINCH_ROLE_UPPER_LEG_L, {0.1f, 0.92f, 0}, {0.1f, 0.52f, 0}, 0.08f},
                             {THIGH, FLINCH_ROLE_LOWER_LEG_L, {0.1f, 0.52f, 0}, {0.1f, 0.09f, 0}, 0.055f},
                             {SHIN, FLINCH_ROLE_FOOT_L, {0.1f, 0.09f, 0}, {0.1f, 0.04f, 0.13f}, 0.04f},
                             {FOOT, -1, {0.1f, 0.03f, 0.13f}, {0.1f, 0.03f, 0.2f}, 0.03f},
                             {PELVIS, -1, {0, 0.85f, 0}, {0, 0.55f, 0}, 0.04f},
                             {TAIL, -1, {0, 0.55f, 0}, {0, 0.25f, 0}, 0.03f}};

/* A "#" stands for the side. */
static const char *const names[NAMES_NONE][PART_COUNT] = {
    {"root",
     "pelvis",
     "spine_01",
     "spine_02",
     "spine_03",
     "neck_01",
     "head",
     "head_end",
     "clavicle_#",
     "upperarm_#",
     "upperarm_twist_01_#",
     "lowerarm_#",
     "hand_#",
     "thumb_01_#",
     "index_01_#",
     "pinky_01_#",
     "thigh_#",
     "calf_#",
     "foot_#",
     "ball_#"},
    {"Armature",
     "mixamorig:Hips",
     "mixamorig:Spine",
     "mixamorig:Spine1",
     "mixamorig:Spine2",
     "mixamorig:Neck",
     "mixamorig:Head",
     "mixamorig:HeadTop_End",
     "mixamorig:#Shoulder",
     "mixamorig:#Arm",
     "mixamorig:#ArmRoll",
     "mixamorig:#ForeArm",
     "mixamorig:#Hand",
     "mixamorig:#HandThumb1",
     "mixamorig:#HandIndex1",
     "mixamorig:#HandPinky1",
     "mixamorig:#UpLeg",
     "mixamorig:#Leg",
     "mixamorig:#Foot",
     "mixamorig:#ToeBase"},
    {"root",           "DEF-spine",       "DEF-spine.001",       "DEF-spine.002",
     "DEF-spine.003",  "DEF-spine.004",   "DEF-spine.006",       "DEF-spine.006_end",
     "DEF-shoulder.#", "DEF-upper_arm.#", "DEF-upper_arm.#.001", "DEF-forearm.#",
     "DEF-hand.#",     "DEF-thumb.01.#",  "DEF-f_index.01.#",    "DEF-f_pinky.01.#",
     "DEF-thigh.#",    "DEF-shin.#",      "DEF-foot.#",          "DEF-toe.#"},
    {"Root",
     "J_Bip_C_Hips",
     "J_Bip_C_Spine",
     "J_Bip_C_Chest",
     "J_Bip_C_UpperChest",
     "J_Bip_C_Neck",
     "J_Bip_C_Head",
     "J_Sec_Hair1_01",
     "J_Bip_#_Shoulder",
     "J_Bip_#_UpperArm",
     "J_Roll_#_UpperArm",
     "J_Bip_#_LowerArm",
     "J_Bip_#_Hand",
     "J_Bip_#_Thumb1",
     "J_Bip_#_Index1",
     "J_Bip_#_Little1",
     "J_Bip_#_UpperLeg",
     "J_Bip_#_LowerLeg",
     "J_Bip_#_Foot",
     "J_Bip_#_ToeBase"},
    {"Root",  "Hips",           "Spine",          "Chest",           "UpperChest",     "Neck",
     "Head",  "Head_end",       "#Shoulder",      "#UpperArm",       "#UpperArmTwist", "#LowerArm",
     "#Hand", "#ThumbProximal", "#IndexProximal", "#LittleProximal", "#UpperLeg",      "#LowerLeg",
     "#Foot", "#Toes"},
    {"Bip01",
     "Bip01 Pelvis",
     "Bip01 Spine",
     "Bip01 Spine1",
     "Bip01 Spine2",
     "Bip01 Neck",
     "Bip01 Head",
     "Bip01 HeadNub",
     "Bip01 # Clavicle",
     "Bip01 # UpperArm",
     "Bip01 #UpArmTwist",
     "Bip01 # Forearm",
     "Bip01 # Hand",
     "Bip01 # Finger0",
     "Bip01 # Finger1",
     "Bip01 # Finger4",
     "Bip01 # Thigh",
     "Bip01 # Calf",
     "Bip01 # Foot",
     "Bip01 # Toe0"}};
static const char *const sides[NAMES_NONE][2] = {{"l", "r"}, {"Left", "Right"}, {"L", "R"},
                                                 {"L", "R"}, {"Left", "Right"}, {"L", "R"}};

int32_t add_joint(draft *d, const char *name, int32_t parent, vec3 at) {
    int32_t j = d->count++;
    quat axes = d->def.axes_seed && parent >= 0 ? random_rotation(&d->def.axes_seed) : quat_identity();
    d->unplaced[j] = mat_rigid(axes, at);
    mat3x4 undo = parent >= 0 ? mat_inverse(&d->unplaced[parent]) : d->placing;
    mat3x4 local = mat_mul(&undo, &d->unplaced[j]);
    d->locals[j] = mat_to_transform(&local);
    d->parents[j] = parent;
    if (name)
        (void)snprintf(d->text[j], sizeof d->text[j], "%s", name);
    else
        (void)snprintf(d->text[j], sizeof d->text[j], "bone_%d", (int)j);
    return j;
}

void add_tube(draft *d, int32_t joint, vec3 from, vec3 to, float radius) {
    uint32_t first = (uint32_t)d->tube_count * TUBE_VERTICES,
             *index = &d->indices[d->tube_count++ * RING * 12];
    vec3 along = v3_unit_or(v3_sub(to, from), v3(0, 1, 0)), out = v3_scale(v3_perpendicular(along), radius);
    for (uint32_t i = 0; i < TUBE_VERTICES; i++) {
        uint32_t step = i / 2;
        vec3 offset =
            step < RING ? quat_rotate(quat_about(along, 2 * PI_F * (float)step / RING), out) : v3(0, 0, 0);
        d->positions[first + i] = v3_add(i % 2 ? to : from, offset);
        d->bones[first + i] = (uint16_t)joint;
        d->weights[first + i] = 1;
    }
    for (uint32_t i = 0; i < RING; i++) {
        uint32_t a = first + 2 * i, b = first + 2 * ((i + 1) % RING), cap = first + 2 * RING;
        const uint32_t corners[] = {a, b, a + 1, b, b + 1, a + 1, b, a, cap, a + 1, b + 1, cap + 1};
        memcpy(index + 12 * i, corners, sizeof corners);
    }
}

static vec3 turn_about(vec3 point, vec3 pivot, vec3 axis, float angle) {
    return v3_add(pivot, quat_rotate(quat_about(axis, angle), v3_sub(point, pivot)));
}

/* A horse is the person bent level at the hips, with arms hanging to the floor. */
static vec3 pose_point(const figure_def *def, int32_t index, int side, vec3 point) {
    bool arm = index >= ARM && index <= PINKY, leg = index >= THIGH && index <= TOE;
    if (def->squat && leg)
        point = v3(2.6f * point.x, index < FOOT && point.y > 0.1f ? 0.6f * point.y : point.y, 2 * point.z);
    else if (def->squat && index != ROOT)
        point = v3(point.x + (arm ? 0.36f * (point.x - 0.19f) : 0), point.y - 0.4f * 0.92f, point.z);
    if (arm && def->horse)
        point = v3(point.z + 0.19f, 1.45f, 1.3f * (point.x - 0.19f));
    else if (arm)
        point = turn_about(point, parts[ARM].at, v3(0, 0, -1), def->arm_drop);
    if (def->horse && !leg && index != ROOT)
        point = turn_about(point, parts[PELVIS].at, v3(1, 0, 0), PI_F / 2);
    return v3(side ? -point.x : point.x, point.y, point.z);
}

static void add_ball(draft *d, int32_t joint, vec3 middle, float radius) {
    add_tube(d, joint, v3_along(middle, v3(0, 1, 0), -0.45f * radius),
             v3_along(middle, v3(0, 1, 0), 0.45f * radius), 0.9f * radius);
    add_tube(d, joint, v3_along(middle, v3(0, 1, 0), -0.9f * radius),
             v3_along(middle, v3(0, 1, 0), 0.9f * radius), 0.45f * radius);
}

static int32_t parent_part(const figure_def *def, int32_t index) {
    if (def->naming == NAMES_BIPED && (index == THIGH || index == CLAVICLE))
        return index == THIGH ? SPINE : NECK;
    return def->loose_feet && index == FOOT ? ROOT : parts[index].parent;
}

static int32_t add_part(draft *d, int32_t index, int side, int32_t parent) {
    const figure_def *def = &d->def;
    char name[48] = "";
    const char *pattern = def->naming < NAMES_NONE && index < PART_COUNT ? names[def->naming][index] : "";
    const char *mark = strchr(pattern, '#');
    if (mark)
        (void)snprintf(name, sizeof name, "%.*s%s%s", (int)(mark - pattern), pattern,
                       sides[def->naming][side != 0], mark + 1);
    vec3 at = pose_point(def, index, side, parts[index].at);
    int32_t joint = add_joint(d, mark ? name : *pattern ? pattern : NULL, parent, at);
    if (def->big_head && index == HEAD)
        add_ball(d, joint, v3_along(at, v3(0, 1, 0), 0.28f), 0.3f);
    else if (parts[index].radius > 0)
        add_tube(d, joint, at, pose_point(def, index, side, parts[index].end), parts[index].radius);
    if (def->loose_feet && index == FOOT) /* a sole */
        add_tube(d, joint, v3(at.x, 0.03f, -0.03f), v3(at.x, 0.03f, 0.13f), 0.03f);
    return joint;
}

static void add_loose_parts(draft *d, int32_t chest, int32_t head) {
    for (int32_t i = 0, cape = chest; i < 3; i++) {
        vec3 top = v3(0, 1.45f - 0.35f * (float)i, -0.16f - 0.02f * (float)i);
        cape = add_joint(d, (const char *[]){"cape_1", "cape_2", "cape_3"}[i], cape, top);
        for (int side = -1; side <= 1; side += 2)
            add_tube(d, cape, v3_add(top, v3(0.12f * (float)side, 0, 0)),
                     v3_add(top, v3(0.15f * (float)side, -0.35f, -0.02f)), 0.01f);
    }
    for (int32_t i = 0, hair = head; i < 2; i++) {
        vec3 top = v3(0, 1.76f - 0.14f * (float)i, -0.11f - 0.05f * (float)i);
        hair = add_joint(d, i ? "hair_2" : "hair_1", hair, top);
        add_tube(d, hair, top, v3_add(top, v3(0, -0.14f, -0.05f)), 0.015f);
        vec3 ear = v3(i ? -0.07f : 0.07f, 1.78f, 0);
        add_tube(d, add_joint(d, i ? "Ear.R" : "Ear.L", head, ear), ear, v3_mul(ear, v3(2, 1.1f, 1)), 0.02f);
    }
}

static void add_parts(draft *d, int32_t *roles) {
    int32_t joints[2][COUNT_OF(parts)] = {{0}};
    for (int32_t index = 0; index < (d->def.horse ? COUNT_OF(parts) : PART_COUNT); index++) {
        bool paired = index >= CLAVICLE && index < PART_COUNT;
        for (int side = 0; side <= paired; side++) {
            int32_t parent = parent_part(&d->def, index);
            joints[side][index] = joints[1][index] =
                add_part(d, index, side, parent < 0 ? -1 : joints[side][parent]);
            if (parts[index].role >= 0)
                roles[parts[index].role + (paired && side != d->def.mirrored ? 3 : 0)] = joints[side][index];
        }
    }
    if (d->def.naming == NAMES_BIPED)
        roles[FLINCH_ROLE_SPINE] = joints[0][MID_SPINE];
    if (d->def.cloaked)
        add_loose_parts(d, joints[0][CHEST], joints[0][HEAD]);
    if (d->def.trailing) {
        vec3 grip = v3(0.75f, 1.45f, 0), collar = v3(0, 1.45f, -0.2f);
        add_tube(d, add_joint(d, "sword", joints[0][HAND], grip), grip, v3(1.62f, 1.45f, -0.3f), 0.02f);
        add_tube(d, add_joint(d, "cape", joints[0][CHEST], collar), collar, v3(0, 0.04f, -0.35f), 0.02f);
    }
    if (d->def.dressed) {
        add_tube(d, joints[0][HAND], v3(0.8f, 1.53f, 0), v3(0.8f, 1.55f, 0), 0.35f);
        add_tube(d, joints[0][CHEST], v3(0, 0.7f, -0.3f), v3(0, 0.7f, -0.31f), 0.25f);
    }
}

static void add_helpers(draft *d) {
    int32_t root = add_joint(d, "ik_foot_root", 0, v3(0, 0, 0));
    add_joint(d, "ik_foot_l", root, v3(0.1f, 0.09f, 0));
    add_joint(d, "ik_foot_r", root, v3(-0.1f, 0.09f, 0));
    add_joint(d, "handIK.l", 0, v3(0.73f, 1.45f, 0));
    add_joint(d, "PoleTargetKneeL", 0, v3(0.1f, 0.5f, 0.8f));
    add_joint(d, "PoleTargetKneeR", 0, v3(-0.1f, 0.5f, 0.8f));
}

static void make_mesh(figure *made, const draft *d) {
    flinch_bone bones[FIGURE_MAX_JOINTS];
    for (int32_t j = 0; j < d->count; j++)
        bones[j] = (flinch_bone){j, mat_inverse(&d->unplaced[j])};
    flinch_mesh_def def = flinch_default_mesh_def(made->skeleton);
    def.bones = bones;
    def.bone_count = d->count;
    def.vertex_count = d->tube_count * TUBE_VERTICES;
    def.positions = (const float *)d->positions;
    def.bone_indices = d->bones;
    def.bone_weights = d->weights;
    def.influences = 1;
    def.indices = d->indices;
    def.index_count = d->tube_count * RING * 12;
    check_ok(flinch_mesh_create(&def, &made->mesh, NULL));
}

void figure_make(figure *made, figure_def def) {
    draft *d = calloc(1, sizeof *d);
    check(d, "out of memory");
    float scale = def.scale > 0 ? def.scale : 1;
    flinch_transform placing = {v3(0, 0, 0), quat_about(v3(0, 1, 0), def.yaw),
                                v3(def.mirrored ? -scale : scale, scale, scale)};
    d->def = def;
    d->placing = mat_from_transform(&placing);
    *made = (figure){.forward = quat_rotate(placing.rotation, v3(0, 0, 1))};
    if (def.beast)
        add_beast(d);
    else
        add_parts(d, made->roles);
    if (def.helpers)
        add_helpers(d);

    const char *joint_names[FIGURE_MAX_JOINTS];
    for (int32_t j = 0; j < d->count; j++)
        joint_names[j] = d->text[j];
    flinch_skeleton_def skeleton = flinch_default_skeleton_def();
    skeleton.joint_count = d->count;
    skeleton.names = joint_names;
    skeleton.parents = d->parents;
    skeleton.rest = d->locals;
    check_ok(flinch_skeleton_create(&skeleton, &made->skeleton, NULL));
    if (!def.bare)
        make_mesh(made, d);
    made->model = (flinch_model){
        .skeleton = made->skeleton, .mesh = made->mesh, .clips = (const flinch_clip *const *)made->clips};
    free(d);
}

static flinch_transform key_local(const figure *made, const figure_key *key) {
    const mat3x4 *rest = flinch_skeleton_rest_matrices(made->skeleton);
    vec3 at = mat_origin(&rest[key->joint]);
    mat3x4 move = mat_rigid(key->turn, v3_add(v3_sub(at, quat_rotate(key->turn, at)), key->shift));
    mat3x4 moved = mat_mul(&move, &rest[key->joint]);
    mat3x4 undo = mat_inverse(&rest[flinch_skeleton_data(made->skeleton)->parents[key->joint]]);
    mat3x4 local = mat_mul(&undo, &moved);
    return mat_to_transform(&local);
}

void figure_add_clip(figure *made, const char *name, const figure_key *keys, int32_t count) {
    enum {
        MOST = 16
    };
    float times[MOST];
    vec3 translations[MOST];
    quat rotations[MOST];
    flinch_track tracks[2 * MOST];
    check(count <= MOST && made->model.clip_count < FIGURE_MAX_CLIPS, "too many keys or clips");
    int32_t used = 0;
    for (int32_t i = 0; i < count; i++) {
        flinch_transform local = key_local(made, &keys[i]);
        times[i] = keys[i].time;
        translations[i] = local.translation;
        rotations[i] = local.rotation;
        if (i == 0 || keys[i].joint != keys[i - 1].joint) {
            tracks[used++] = (flinch_track){
                .joint = keys[i].joint, .times = &times[i], .values = (const float *)&translations[i]};
            tracks[used++] = (flinch_track){.joint = keys[i].joint,
                                            .channel = FLINCH_CHANNEL_ROTATION,
                                            .times = &times[i],
                                            .values = (const float *)&rotations[i]};
        }
        tracks[used - 1].key_count = ++tracks[used - 2].key_count;
    }
    flinch_clip_def def = flinch_default_clip_def(made->skeleton);
    def.name = name;
    def.tracks = tracks;
    def.track_count = used;
    check_ok(flinch_clip_create(&def, &made->clips[made->model.clip_count++], NULL));
}

flinch_status figure_try_rig(figure *made, const flinch_profile *profile, flinch_error *error) {
    check_ok(flinch_rig_destroy(made->rig));
    made->rig = NULL;
    flinch_rig_def def = flinch_default_rig_def(&made->model);
    def.profile = profile;
    return flinch_rig_create(&def, &made->rig, error);
}

const flinch_rig *figure_rig(figure *made, const flinch_profile *profile) {
    flinch_error error = {0};
    check(figure_try_rig(made, profile, &error) == FLINCH_OK, "%s", error.message);
    return made->rig;
}

void figure_free(figure *made) {
    check_ok(flinch_rig_destroy(made->rig));
    for (int32_t c = 0; c < made->model.clip_count; c++)
        flinch_clip_destroy(made->clips[c]);
    flinch_mesh_destroy(made->mesh);
    flinch_skeleton_destroy(made->skeleton);
}
