#include "flinch/profile_file.h"
#include "flinch/rig.h"
#include "io/person.h"

#define HALF_ROOT 0.70710678f
static const float no_turn[] = {0, 0, 0, 1}, bow[] = {HALF_ROOT, 0, 0, HALF_ROOT};

typedef struct loaded {
    flinch_model *model, *saved; /* mended, and not */
    flinch_rig *rig;
} loaded;

static loaded load_both(sample *file, sample *clips) {
    flinch_load_def def = flinch_default_load_def(NULL);
    flinch_file more = clips ? sample_glb(clips) : (flinch_file){0};
    def.file = sample_glb(file);
    loaded got = {0};
    flinch_error error = {0};
    def.as_saved = true;
    check(flinch_model_load(&def, &got.saved, &error) == FLINCH_OK, "%s", error.message);
    def.as_saved = false;
    def.clip_files = &more;
    def.clip_file_count = clips != NULL;
    check(flinch_model_load(&def, &got.model, &error) == FLINCH_OK, "%s", error.message);
    flinch_rig_def rig = flinch_default_rig_def(got.model);
    check_ok(flinch_rig_create(&rig, &got.rig, NULL));
    free((void *)def.file.bytes);
    free((void *)more.bytes);
    return got;
}

static void unload(loaded got) {
    check_ok(flinch_rig_destroy(got.rig));
    flinch_model_destroy(got.model);
    flinch_model_destroy(got.saved);
}

static const char *parent_of(const flinch_model *model, const char *name) {
    const flinch_skeleton_def *joints = flinch_skeleton_data(model->skeleton);
    return joints->names[joints->parents[flinch_skeleton_find(model->skeleton, name)]];
}

static void check_same_skin(const flinch_model *a, const flinch_model *b, int32_t clip, float time) {
    for (int32_t v = 0; v < flinch_mesh_data(a->mesh)->vertex_count; v += 5)
        check_below(v3_distance(vertex_at(a, clip, time, v), vertex_at(b, clip, time, v)), 2e-3f);
}

static loaded load_plain(void) {
    person who = person_plain();
    sample file = person_sample(&who);
    return load_both(&file, NULL);
}

static void check_same_character(const loaded *got) {
    loaded plain = load_plain();
    const flinch_rig_info *info = flinch_rig_data(got->rig), *wanted = flinch_rig_data(plain.rig);
    assert_true(info->humanoid);
    check_near(info->height, wanted->height, 1e-3);
    check_near(info->mass, wanted->mass, 0.5);
    check_at(info->forward, 0, 0, 1);
    check_same_skin(got->model, plain.model, FLINCH_NONE, 0);
    unload(plain);
}

/* As Rigify has them: the limbs under controls, or with `controls` left out, under the armature. */
static sample rigify(bool controls, bool shared_weights) {
    person who = person_plain();
    int32_t torso = controls ? person_add(&who, "torso", FLINCH_NONE, 0) : FLINCH_NONE;
    if (controls) {
        (void)snprintf(who.joints[3].name, sizeof who.joints[3].name, "DEF-spine.006");
        person_add(&who, "head", torso, 3);
    }
    static const char *const loose[] = {"shoulder.L", "upper_arm.L", "thigh.L",
                                        "shoulder.R", "upper_arm.R", "thigh.R"};
    for (size_t i = 0; i < sizeof loose / sizeof *loose; i++) {
        person_joint *joint = &who.joints[person_find(&who, loose[i])];
        joint->parent = torso;
        joint->sharing = shared_weights ? joint->sharing : FLINCH_NONE;
    }
    sample file = person_sample(&who);
    sample_key(&file, "bow", 1, "rotation", no_turn, bow);
    sample_key(&file, "bow", person_find(&who, "upper_arm.L"), "translation", (float[]){0, 1, 0},
               (float[]){1, 0, 2});
    return file;
}

TEST(parts_that_the_skin_joins_hang_together_and_clips_play_as_they_did) {
    for (int variant = 0; variant < 4; variant++) {
        sample file = rigify(variant & 1, variant & 2), clips = rigify(variant & 1, variant & 2);
        loaded got = load_both(&file, &clips);
        assert_string_equal(parent_of(got.model, "thigh.R"), "hips");
        assert_string_equal(parent_of(got.model, "shoulder.L"), "chest");
        assert_string_equal(parent_of(got.model, "upper_arm.L"), "shoulder.L");
        assert_string_not_equal(parent_of(got.saved, "thigh.R"), "hips");
        assert_true(flinch_rig_data(got.rig)->humanoid);
        const char *const *names = flinch_skeleton_data(got.model->skeleton)->names;
        assert_string_equal(names[flinch_rig_role_joint(got.rig, FLINCH_ROLE_PELVIS)], "hips");
        assert_string_equal(names[flinch_rig_role_joint(got.rig, FLINCH_ROLE_HEAD)],
                            variant & 1 ? "DEF-spine.006" : "head");
        check_same_skin(got.model, got.saved, FLINCH_NONE, 0);
        check_same_skin(got.model, got.saved, 0, 0.37f);
        check_below(
            v3_distance(joint_at(got.model, 1, 0.37f, "hand.L"), joint_at(got.saved, 0, 0.37f, "hand.L")),
            3e-3f);
        unload(got);
    }
}

TEST(a_leg_with_more_skin_than_the_spine_is_not_the_trunk) {
    person who = person_plain();
    for (person_joint *joint = who.joints; joint < who.joints + who.count; joint++) {
        bool is_thigh = strncmp(joint->name, "thigh", 5) == 0;
        joint->parent = is_thigh || strncmp(joint->name, "shoulder", 8) == 0 ? FLINCH_NONE : joint->parent;
        joint->radius =
            is_thigh || strncmp(joint->name, "shin", 4) == 0 ? 0.09f : min_f(joint->radius, 0.05f);
    }
    sample file = person_sample(&who);
    loaded got = load_both(&file, NULL);
    assert_string_equal(parent_of(got.model, "thigh.L"), "hips");
    assert_string_equal(parent_of(got.model, "thigh.R"), "hips");
    unload(got);
}

TEST(a_small_part_that_starts_at_the_hips_hangs_from_them) {
    person who = person_plain();
    int32_t hips = person_find(&who, "hips");
    person_joint *side = &who.joints[person_add(&who, "pelvis.L", FLINCH_NONE, hips)];
    side->end = v3_add(side->at, v3(0.1f, 0.05f, 0));
    side->radius = 0.03f;
    side->sharing = hips;
    sample file = person_sample(&who);
    loaded got = load_both(&file, NULL);
    assert_string_equal(parent_of(got.model, "pelvis.L"), "hips");
    unload(got);
}

TEST(a_games_own_importer_is_told_the_same_parents) {
    for (int variant = 0; variant < 4; variant++) {
        sample file = rigify(variant & 1, variant & 2);
        loaded got = load_both(&file, NULL);
        const flinch_skeleton_def *saved = flinch_skeleton_data(got.saved->skeleton);
        int32_t parents[PERSON_MAX_JOINTS + 2];
        check_ok(flinch_mesh_find_parents(got.saved->mesh, parents, NULL));
        for (int32_t j = 0; j < saved->joint_count; j++)
            if (parents[j] != FLINCH_NONE)
                assert_string_equal(saved->names[parents[j]], parent_of(got.model, saved->names[j]));
        assert_string_equal(saved->names[parents[flinch_skeleton_find(got.saved->skeleton, "thigh.R")]],
                            "hips");
        assert_int_equal(flinch_mesh_find_parents(NULL, parents, NULL), FLINCH_BAD_ARGUMENT);
        unload(got);
    }
}

/* A joint under `parent` that has a little weight on `at`'s skin. */
static void add_sharer(person *who, const char *name, int32_t parent, const char *at) {
    int32_t skin = person_find(who, at), added = person_add(who, name, parent, skin);
    who->joints[skin].sharing = added;
    who->faint[skin] = true;
}

TEST(a_face_a_faint_joint_and_a_prop_come_along_with_the_loose_limbs) {
    person who = person_plain();
    int32_t head = person_find(&who, "head"), chest = person_find(&who, "chest");
    int32_t control = person_add(&who, "ORG-head", FLINCH_NONE, head);
    who.joints[person_find(&who, "thigh.L")].parent = FLINCH_NONE;
    add_sharer(&who, "DEF-breast", FLINCH_NONE, "chest");
    add_sharer(&who, "DEF-brow.L", control, "head");
    int32_t jaw = person_add(&who, "DEF-jaw", control, head);
    who.joints[jaw].radius = 0.02f;
    who.joints[jaw].sharing = chest;
    int32_t nose = person_add(&who, "DEF-nose", control, head);
    who.joints[nose].radius = 0.02f;
    who.joints[nose].sharing = head;
    sample file = person_sample(&who);
    sample_set(&file, "meshes/99", "{'primitives':[{'attributes':{'POSITION':0},'indices':3}]}");
    sample_set(&file, "nodes/99", "{'name':'hat','mesh':1,'translation':[0,0.3,0]}");
    char children[32];
    (void)snprintf(children, sizeof children, "nodes/%d/children/99", control);
    sample_set(&file, children, "%d", who.count + 2);
    sample_key(&file, "nod", control, "rotation", no_turn, bow);
    loaded got = load_both(&file, NULL);
    assert_string_equal(parent_of(got.model, "DEF-breast"), "chest");
    static const char *const on_the_head[] = {"DEF-jaw", "DEF-brow.L", "DEF-nose", "hat"};
    for (int i = 0; i < 4; i++)
        assert_string_equal(parent_of(got.model, on_the_head[i]), "head");
    check_same_skin(got.model, got.saved, 0, 0.6f);
    unload(got);
}

/* Rigify's metarig, if it is exported too, has the names and the places of the controls. */
TEST(an_armature_that_moves_nothing_is_copied_by_none) {
    person who = person_plain();
    int32_t thigh = person_find(&who, "thigh.L"), own = who.count;
    sample file = person_sample(&who);
    vec3 hip = who.joints[thigh].at, knee = v3_sub(who.joints[thigh + 1].at, hip);
    sample_set(&file, "nodes/99", "{'name':'thigh','translation':[%g,%g,%g],'children':[%d]}", (double)hip.x,
               (double)hip.y, (double)hip.z, own + 3);
    sample_set(&file, "nodes/99", "{'name':'shin','translation':[%g,%g,%g]}", (double)knee.x, (double)knee.y,
               (double)knee.z);
    sample_set(&file, "scenes/0/nodes/99", "%d", own + 2);
    sample_set(&file, "skins/99", "{'joints':[%d,%d]}", own + 2, own + 3);
    for (int32_t i = 0; i < 2; i++) {
        char name[32];
        (void)snprintf(name, sizeof name, "nodes/%d/name", thigh + i);
        sample_set(&file, name, i ? "'shin.001'" : "'thigh.001'");
    }
    loaded got = load_both(&file, NULL);
    assert_int_not_equal(flinch_skeleton_find(got.model->skeleton, "shin"), FLINCH_NONE);
    assert_string_equal(parent_of(got.model, "thigh.001"), "hips");
    unload(got);
}

TEST(with_no_skin_to_go_by_roles_go_to_the_deforming_bones) {
    person who = person_plain();
    int32_t thigh = person_find(&who, "thigh.L"), parent = 0;
    for (int32_t control = thigh; control < thigh + 3; control++) {
        char name[24];
        (void)snprintf(name, sizeof name, "DEF-%.12s", who.joints[control].name);
        parent = person_add(&who, name, parent, control);
    }
    sample file = person_sample(&who);
    sample_set(&file, "nodes/22", "{}");
    loaded got = load_both(&file, NULL);
    assert_null(got.model->mesh);
    assert_int_equal(flinch_rig_role_joint(got.rig, FLINCH_ROLE_LOWER_LEG_L),
                     flinch_skeleton_find(got.model->skeleton, "DEF-shin.L"));
    unload(got);
}

TEST(a_part_that_touches_no_other_stays_where_it_hangs) {
    person who = person_plain();
    int32_t pet = person_add(&who, "pet", FLINCH_NONE, 0);
    who.joints[pet] = (person_joint){"pet", FLINCH_NONE, {1, 0, 1}, {1, 0.3f, 1}, 0.1f, FLINCH_NONE};
    sample file = person_sample(&who);
    loaded got = load_both(&file, NULL);
    assert_string_equal(parent_of(got.model, "pet"), "Armature");
    unload(got);
}

/* The left leg's skin is on a second chain, and the clip bends only the first. */
static sample second_chain(const char *suffix) {
    person who = person_plain();
    int32_t thigh = person_find(&who, "thigh.L"), parent = 0;
    for (int32_t first = thigh; first < thigh + 3; first++) {
        char name[24];
        (void)snprintf(name, sizeof name, "%.12s%s", who.joints[first].name, suffix);
        int32_t second = person_add(&who, name, parent, first);
        who.joints[second].radius = who.joints[first].radius;
        who.joints[second].sharing = parent;
        who.joints[first].radius = 0;
        parent = second;
    }
    sample file = person_sample(&who);
    sample_key(&file, "kick", thigh, "rotation", no_turn, bow);
    sample_key(&file, "kick", thigh + 1, "rotation", no_turn, bow);
    return file;
}

TEST(the_chain_that_carries_the_skin_bends_with_the_one_that_it_copies) {
    static const char *const suffixes[] = {"D", ".001", " deform"};
    for (int i = 0; i < 3; i++) {
        sample file = second_chain(suffixes[i]), clips = i < 2 ? second_chain(suffixes[i]) : (sample){0};
        loaded got = load_both(&file, i < 2 ? &clips : NULL);
        char foot[24];
        (void)snprintf(foot, sizeof foot, "foot.L%s", suffixes[i]);
        for (int32_t clip = 0; clip < got.model->clip_count; clip++)
            check_at(joint_at(got.model, clip, 1, foot), 0.1f, 0.92f + 0.44f, -0.4f);
        check_at(joint_at(got.saved, 0, 1, foot), 0.1f, 0.08f, 0);
        int32_t walk = flinch_rig_find_clip(got.rig, "flinch_walk");
        flinch_model rigged = *got.model;
        rigged.clips = flinch_rig_data(got.rig)->clips;
        rigged.clip_count = flinch_rig_data(got.rig)->clip_count;
        check_above(v3_distance(joint_at(&rigged, walk, 0, foot), joint_at(&rigged, walk, 0.55f, foot)),
                    0.3f);
        unload(got);
    }
}

#define CONSTRAINT "{'VRMC_node_constraint':{'specVersion':'1.0','constraint':%s}}"

TEST(a_vrm_constraint_hangs_its_node_from_what_it_copies_or_is_refused_if_required) {
    static const char *const constraints[] = {
        "{'rotation':{'source':5}}", "{'aim':{'source':6,'aimAxis':'PositiveX'}}",
        "{'rotation':{'source':5,'weight':0.5}}", "{'rotation':{'source':6}}",
        "{'roll':{'source':5,'rollAxis':'X'}}"};
    for (int i = 0; i < 2 * 5; i++) {
        person who = person_plain();
        person_add(&who, "sleeve", 4, 5);
        sample file = person_sample(&who);
        sample_set(&file, "nodes/18/extensions", CONSTRAINT, constraints[i / 2]);
        sample_set(&file, i % 2 ? "extensionsRequired" : "extensionsUsed", "['VRMC_node_constraint']");
        flinch_model *model = NULL;
        flinch_error error;
        bool kept = i / 2 < 2;
        check_status(sample_try(&file, &model, &error), kept || i % 2 == 0 ? FLINCH_OK : FLINCH_UNSUPPORTED);
        if (model)
            assert_string_equal(parent_of(model, "sleeve"), kept ? "upper_arm.L" : "shoulder.L");
        else
            check_mentions(error.message, "\"sleeve\"");
        flinch_model_destroy(model);
    }
}

TEST(it_is_the_same_character_whatever_frame_it_was_saved_on) {
    uint64_t seed = 3;
    for (int round = 0; round < 6; round++) {
        person who = person_plain();
        sample file = person_sample(&who);
        for (int32_t j = 0; j < who.count; j++) {
            char path[32];
            quat q = random_rotation(&seed);
            (void)snprintf(path, sizeof path, "nodes/%d/rotation", j);
            sample_set(&file, path, "[%f,%f,%f,%f]", (double)q.x, (double)q.y, (double)q.z, (double)q.w);
        }
        sample_set(&file, "nodes/0/translation", "[2,0.2,-1]");
        sample_key(&file, "nod", 3, "rotation", no_turn, bow);
        loaded got = load_both(&file, NULL);
        check_same_character(&got);
        check_same_skin(got.model, got.saved, 0, 0.5f);
        unload(got);
    }
}

TEST(a_clip_leaves_a_loose_foot_where_it_was_saved_and_is_not_the_idle) {
    person who = person_plain();
    who.joints[10].parent = who.joints[10].sharing = FLINCH_NONE;
    sample file = person_sample(&who);
    sample_set(&file, "nodes/10", "{'name':'foot.L','translation':[0.1,0.2,-0.2],'rotation':[0.6,0,0,0.8]}");
    sample_key(&file, "Idle", 3, "rotation", no_turn, bow);
    loaded got = load_both(&file, NULL);
    check_same_character(&got);
    check_at(joint_at(got.model, 0, 0, "foot.L"), 0.1f, 0.2f, -0.2f);
    const flinch_rig_info *info = flinch_rig_data(got.rig);
    assert_string_equal(flinch_clip_name(info->clips[info->idle_clip]), "flinch_idle");
    unload(got);
}

static sample under_armature(const char *key, const char *value) {
    person who = person_plain();
    sample file = person_sample(&who);
    char path[32];
    (void)snprintf(path, sizeof path, "nodes/%d/%s", who.count, key);
    sample_set(&file, path, "%s", value);
    sample_key(&file, "nod", 3, "rotation", no_turn, bow);
    return file;
}

TEST(one_that_lies_down_or_has_its_origin_at_its_hips_stands_on_the_origin) {
    static const char *const cases[][2] = {{"translation", "[0,-0.95,0]"},
                                           {"translation", "[0,3,0]"},
                                           {"rotation", "[0.70710678,0,0,0.70710678]"},
                                           {"rotation", "[-0.70710678,0,0,0.70710678]"},
                                           {"rotation", "[0.5,0.5,-0.5,0.5]"}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        sample file = under_armature(cases[i][0], cases[i][1]),
               clips = under_armature(cases[i][0], cases[i][1]);
        loaded got = load_both(&file, &clips);
        check_same_character(&got);
        for (int32_t clip = 0; clip < 2; clip++)
            check_at(joint_at(got.model, clip, 0, "hand.L"), 0.73f, 1.45f, 0);
        check_above(v3_distance(joint_at(got.saved, FLINCH_NONE, 0, "head"), v3(0, 1.55f, 0)), 0.9f);
        unload(got);
    }
}

TEST(clips_that_stand_are_left_there_when_only_the_rest_does_not) {
    sample file = under_armature("translation", "[0,-0.95,0]");
    sample_key(&file, "nod", 0, "translation", (float[]){0, 1.9f, 0}, (float[]){0, 1.9f, 1});
    loaded got = load_both(&file, NULL);
    check_at(joint_at(got.model, FLINCH_NONE, 0, "hips"), 0, 0.95f, 0);
    check_at(joint_at(got.model, 0, 1, "hips"), 0, 0.95f, 1);
    unload(got);
}

TEST(a_height_that_is_none_in_metres_gives_a_likely_scale) {
    static const struct {
        const char *scale;
        double likely;
    } cases[] = {{"[100,100,100]", 0.01},
                 {"[1000,1000,1000]", 0.001},
                 {"[0.01,0.01,0.01]", 100},
                 {"[39.37,39.37,39.37]", 0.0254},
                 {"[3,3,3]", 1},
                 {"[0.2,0.2,0.2]", 1}};
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        sample file = under_armature("scale", cases[i].scale);
        loaded got = load_both(&file, NULL);
        check_near((double)flinch_rig_data(got.rig)->likely_scale / cases[i].likely, 1, 1e-6);
        unload(got);
    }
}

TEST(a_prop_adds_nothing_to_the_height_or_the_mass) {
    static const char *const names[] = {"weapon_spear", "Bone.007"};
    loaded plain = load_plain();
    for (int i = 0; i < 2; i++) {
        person who = person_plain();
        person_joint *prop = &who.joints[person_add(&who, names[i], 2, 2)];
        prop->at = v3(0, -0.4f, -0.3f);
        prop->end = v3(0, 3, -0.3f);
        prop->radius = 0.015f;
        sample file = person_sample(&who);
        loaded got = load_both(&file, NULL);
        const flinch_rig_info *info = flinch_rig_data(got.rig);
        check_near(info->mesh_height, 3.4, 1e-3);
        check_near(info->height, 1.8, 1e-3);
        check_near(info->mass / flinch_rig_data(plain.rig)->mass, 1, 0.03);
        check_at(joint_at(got.model, FLINCH_NONE, 0, "hips"), 0, 0.95f, 0);
        unload(got);
    }
    unload(plain);
}

TEST(the_default_idle_stands) {
    for (int standing = 0; standing < 2; standing++) {
        person who = person_plain();
        sample file = person_sample(&who);
        sample_key(&file, "Idle", 0, "rotation", bow, bow);
        sample_key(&file, "Sit Idle", 0, "translation", (float[]){0, 0.5f, 0}, (float[]){0, 0.5f, 0});
        sample_key(&file, standing ? "Breathing Idle" : "Nod", 3, "rotation", no_turn, bow);
        loaded got = load_both(&file, NULL);
        const flinch_rig_info *info = flinch_rig_data(got.rig);
        assert_string_equal(flinch_clip_name(info->clips[info->idle_clip]),
                            standing ? "Breathing Idle" : "flinch_idle");
        unload(got);
    }
}

static void check_same_limbs(const flinch_rig *rig, const flinch_rig *other, float tolerance) {
    for (flinch_role role = FLINCH_ROLE_UPPER_ARM_L; role < FLINCH_ROLE_COUNT; role++) {
        int32_t body = flinch_rig_joint_body(rig, flinch_rig_role_joint(rig, role));
        const flinch_physics_body *a = flinch_rig_body(rig, body), *b = flinch_rig_body(other, body);
        check_below(v3_distance(v3_add(a->from, a->to), v3_add(b->from, b->to)) / 2, tolerance);
        vec3 along = v3(0.1f, 0, 0);
        check_below(
            v3_distance(quat_rotate(a->limit.child_frame, along), quat_rotate(b->limit.child_frame, along)),
            tolerance);
    }
}

/* The profile is as release 0.1 derived it, from the file's posed arms. */
TEST(bodies_that_were_stored_for_the_saved_pose_fit_the_mended_one) {
    flinch_load_def load = flinch_default_load_def(FLINCH_SOURCE_DIR "/tests/io/mended.glb");
    flinch_file file = {.path = FLINCH_SOURCE_DIR "/tests/io/mended_profile_version_1.json"};
    flinch_model *model;
    flinch_profile *stored;
    check_ok(flinch_model_load(&load, &model, NULL));
    check_ok(flinch_profile_load(&file, NULL, &stored, NULL));
    flinch_rig *derived, *opened, *again;
    flinch_rig_def def = flinch_default_rig_def(model);
    check_ok(flinch_rig_create(&def, &derived, NULL));
    def.profile = stored;
    check_ok(flinch_rig_create(&def, &opened, NULL));
    check_same_limbs(opened, derived, 0.02f);
    def.profile = flinch_rig_profile(opened);
    check_ok(flinch_rig_create(&def, &again, NULL));
    check_same_limbs(again, opened, 1e-6f);
    check_ok(flinch_rig_destroy(again));
    check_ok(flinch_rig_destroy(opened));
    check_ok(flinch_rig_destroy(derived));
    flinch_profile_destroy(stored);
    flinch_model_destroy(model);
}

TEST(each_allocation_may_fail) {
    sample file = rigify(false, true);
    sample_set(&file, "nodes/18/rotation", "[0.70710678,0,0,0.70710678]");
    sample_set(&file, "nodes/3/rotation", "[0.70710678,0,0,0.70710678]");
    flinch_load_def def = flinch_default_load_def(NULL);
    def.file = sample_glb(&file);
    flinch_model *model = NULL;
    for (int64_t fail_at = 1; !model; fail_at++) {
        counting_allocator counts = {.fail_at = fail_at};
        def.allocator = counting(&counts);
        flinch_status status = flinch_model_load(&def, &model, NULL);
        check_status(status, counts.calls >= fail_at ? FLINCH_OUT_OF_MEMORY : FLINCH_OK);
        flinch_model_destroy(model);
        assert_int_equal(counts.live, 0);
    }
    free((void *)def.file.bytes);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(parts_that_the_skin_joins_hang_together_and_clips_play_as_they_did),
        cmocka_unit_test(a_leg_with_more_skin_than_the_spine_is_not_the_trunk),
        cmocka_unit_test(a_small_part_that_starts_at_the_hips_hangs_from_them),
        cmocka_unit_test(a_games_own_importer_is_told_the_same_parents),
        cmocka_unit_test(a_face_a_faint_joint_and_a_prop_come_along_with_the_loose_limbs),
        cmocka_unit_test(an_armature_that_moves_nothing_is_copied_by_none),
        cmocka_unit_test(with_no_skin_to_go_by_roles_go_to_the_deforming_bones),
        cmocka_unit_test(a_part_that_touches_no_other_stays_where_it_hangs),
        cmocka_unit_test(the_chain_that_carries_the_skin_bends_with_the_one_that_it_copies),
        cmocka_unit_test(a_vrm_constraint_hangs_its_node_from_what_it_copies_or_is_refused_if_required),
        cmocka_unit_test(it_is_the_same_character_whatever_frame_it_was_saved_on),
        cmocka_unit_test(a_clip_leaves_a_loose_foot_where_it_was_saved_and_is_not_the_idle),
        cmocka_unit_test(one_that_lies_down_or_has_its_origin_at_its_hips_stands_on_the_origin),
        cmocka_unit_test(clips_that_stand_are_left_there_when_only_the_rest_does_not),
        cmocka_unit_test(a_height_that_is_none_in_metres_gives_a_likely_scale),
        cmocka_unit_test(a_prop_adds_nothing_to_the_height_or_the_mass),
        cmocka_unit_test(the_default_idle_stands),
        cmocka_unit_test(bodies_that_were_stored_for_the_saved_pose_fit_the_mended_one),
        cmocka_unit_test(each_allocation_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
