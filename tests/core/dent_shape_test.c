/* What dents do to vertices, against the formulas of docs/dents.md written out in doubles. */
#include "support/ball.h"

static const flinch_simd paths[] = {FLINCH_SIMD_SCALAR, FLINCH_SIMD_AUTO};

static dvec3 step(dvec3 p, vec3 direction, double distance) {
    return dv3(p.x + direction.x * distance, p.y + direction.y * distance, p.z + direction.z * distance);
}

static dvec3 plus(dvec3 a, dvec3 b, double times) {
    return dv3(a.x + b.x * times, a.y + b.y * times, a.z + b.z * times);
}

static double size_of(dvec3 v) {
    return sqrt(v.x * v.x + v.y * v.y + v.z * v.z);
}

static double smooth(double x, double exponent) {
    return x > 0 ? pow(x * x * (3 - 2 * x), exponent) : 0;
}

static dvec3 region_offset(const flinch_dent_settings *m, double bounds, const flinch_dent_signal *signals,
                           dvec3 p) {
    dvec3 sum = dv3(0, 0, 0);
    double limit = 0;
    for (const flinch_dent_signal *s = signals; s < signals + BALL_RANDOM_CONTACTS; s++) {
        double radius = m->effect_radius * m->reach * s->response.radius_scale * bounds;
        double weight = min_f(s->magnitude, 1) * min_f(s->blend_weight, 1);
        double depth = radius * m->max_dent_depth * m->impact / m->rebound * s->response.dent_strength;
        double height = radius * m->max_ring_height * m->impact * m->rebound * s->response.ring_strength;
        vec3 n = v3_unit_or(s->normal, s->normal);
        dvec3 d = step(p, s->point, -1);
        double h = d.x * n.x + d.y * n.y + d.z * n.z, r = size_of(step(d, n, -h)) / radius;
        double dent = smooth(1 - r * sqrtf(m->focus) / m->dent_radius, m->dent_falloff * m->focus);
        double ring = smooth(1 - fabs(2 * (r - m->ring_start) / (m->ring_end - m->ring_start) - 1),
                             m->ring_falloff * m->focus);
        sum = step(sum, n,
                   weight * smooth(1 - fabs(h) / (radius * m->normal_depth), 1) *
                       (height * ring - depth * dent));
        limit = fmax(limit, weight * fmax(depth, height));
    }
    return size_of(sum) > limit ? dv3_scale(sum, limit / size_of(sum)) : sum;
}

typedef struct reference {
    const ball *subject;
    const flinch_dent_signal *signals;
    int32_t vertex;
} reference;

/* Where a point beside the vertex goes, with the vertex's masks. */
static dvec3 moved(reference at, vec3 direction, double distance) {
    const flinch_region_def *defs = flinch_region_set_data(at.subject->regions)->regions;
    dvec3 skinned = step(dv3_add(dv3(0, 0, 0), at.subject->plain.positions[at.vertex]), direction, distance),
          p = skinned;
    for (int32_t i = 0; i < BALL_JOINTS; i++) {
        int32_t region = defs[1].dent.order < defs[0].dent.order ? 1 - i : i;
        float high = ball_high_weight(at.subject, at.vertex);
        dvec3 offset =
            region_offset(&defs[region].dent, flinch_region_set_info(at.subject->regions, region)->radius,
                          at.signals + region * BALL_RANDOM_CONTACTS,
                          defs[region].dent.composition == FLINCH_COMPOSITION_ADDITIVE ? skinned : p);
        p = plus(p, offset, region == BALL_HIGH ? high : 1 - high);
    }
    return p;
}

static vec3 difference(reference at, vec3 direction) {
    return dv3_sub(dv3_scale(moved(at, direction, 1e-7), 5e6), dv3_scale(moved(at, direction, -1e-7), 5e6));
}

static vec3 tangent_of(const ball_skin *skin, int32_t vertex) {
    return v3(skin->tangents[vertex].x, skin->tangents[vertex].y, skin->tangents[vertex].z);
}

static bool same_bits(const void *a, const void *b, size_t size) {
    return !memcmp(a, b, size);
}

static bool untouched(const ball *subject, int32_t i) {
    return same_bits(&subject->plain.positions[i], &subject->dented.positions[i], sizeof(vec3)) &&
           same_bits(&subject->plain.normals[i], &subject->dented.normals[i], sizeof(vec3)) &&
           same_bits(&subject->plain.tangents[i], &subject->dented.tangents[i], sizeof(quat));
}

/* No region moves the vertex, nor any point a millimetre from it. */
static bool out_of_reach(reference at) {
    const flinch_region_def *defs = flinch_region_set_data(at.subject->regions)->regions;
    dvec3 skinned = dv3_add(dv3(0, 0, 0), at.subject->plain.positions[at.vertex]);
    for (int32_t i = 0; i < 6 * BALL_JOINTS; i++) {
        int32_t region = i / 6, axis = i % 3;
        dvec3 beside = step(skinned, v3(axis == 0, axis == 1, axis == 2), i % 2 ? 1e-3 : -1e-3);
        dvec3 offset =
            region_offset(&defs[region].dent, flinch_region_set_info(at.subject->regions, region)->radius,
                          at.signals + region * BALL_RANDOM_CONTACTS, beside);
        if (ball_high_weight(at.subject, at.vertex) != (region == BALL_LOW) && size_of(offset) > 0)
            return false;
    }
    return true;
}

static void check_vertex(reference at) {
    const ball_skin *plain = &at.subject->plain, *dented = &at.subject->dented;
    vec3 tangent = tangent_of(plain, at.vertex), across = v3_cross(plain->normals[at.vertex], tangent);
    vec3 carried = difference(at, tangent), bent = v3_cross(carried, difference(at, across));
    dvec3 wanted = moved(at, tangent, 0);
    check_below(size_of(step(wanted, dented->positions[at.vertex], -1)), 1e-4);
    if (out_of_reach(at))
        check(untouched(at.subject, at.vertex), "vertex %d is out of reach, yet it changed", at.vertex);
    check_below(v3_distance(dented->normals[at.vertex], v3_unit_or(bent, bent)), radians(1));
    check_below(v3_distance(tangent_of(dented, at.vertex), v3_unit_or(carried, carried)), radians(1));
    check_near(v3_length(dented->normals[at.vertex]), 1, 1e-5);
    check_near(dented->tangents[at.vertex].w, plain->tangents[at.vertex].w, 0);
}

TEST(positions_follow_the_formulas_and_normals_their_finite_differences) {
    for (uint64_t seed = 0; seed < 24; seed++) {
        flinch_dent_signal signals[BALL_JOINTS * BALL_RANDOM_CONTACTS];
        ball *subject = ball_create_random(seed / 2, paths[seed % 2], signals);
        int32_t touched = 0;
        for (int32_t i = 0; i < BALL_VERTICES; i++) {
            touched += !untouched(subject, i);
            check_vertex((reference){subject, signals, i});
        }
        check(touched > 100 && touched < BALL_VERTICES / 2, "%d vertices were touched", touched);
        ball_destroy(subject);
    }
}

TEST(the_defaults_give_the_documented_shape) {
    flinch_dent_settings settings = flinch_default_dent_settings();
    float heights[41], radius;
    check_ok(flinch_dent_cross_section(&settings, NULL, 1, heights, 41, &radius));
    check_near(radius, 0.55, 1e-6);
    check_near(heights[0], -0.0825, 1e-6);
    check_near(heights[27], 0.055, 1e-6);
    check_near(heights[40], 0, 1e-9);
    settings.ring_end = settings.ring_start;
    check_status(flinch_dent_cross_section(&settings, NULL, 1, heights, 41, NULL), FLINCH_INVALID_SHAPE);
}

TEST(extreme_exponents_agree_on_both_paths) {
    const float focuses[] = {0, 0.05f, 0.3f, 5};
    for (int i = 0; i < 4; i++) {
        flinch_region_def region = ball_region("all", "both");
        region.dent.focus = focuses[i];
        region.dent.dent_radius = 0.3f;
        region.dent.ring_falloff = 8;
        ball *twins[2];
        for (int path = 0; path < 2; path++) {
            twins[path] = ball_create(&region, 1, paths[path]);
            check_ok(ball_press(twins[path], 0, ball_signal(v3(0, 1, 0))));
            ball_update(twins[path]);
        }
        for (int32_t v = 0; v < BALL_VERTICES; v++) {
            check_below(v3_distance(twins[0]->dented.positions[v], twins[1]->dented.positions[v]), 1e-5);
            check_below(v3_distance(twins[0]->dented.normals[v], twins[1]->dented.normals[v]), 1e-3);
        }
        ball_destroy(twins[0]);
        ball_destroy(twins[1]);
    }
}

TEST(no_strength_and_a_disabled_module_leave_every_bit) {
    for (int path = 0; path < 2; path++) {
        flinch_region_def regions[] = {ball_region("on", "both"), ball_region("off", "both")};
        regions[1].dent.enabled = false;
        ball *subject = ball_create(regions, 2, paths[path]);
        flinch_dent_signal signal = ball_signal(v3(1, 0, 0));
        check_ok(ball_press(subject, 1, signal));
        signal.response.dent_strength = signal.response.ring_strength = 0;
        check_ok(ball_press(subject, 0, signal));
        ball_update(subject);
        assert_memory_equal(&subject->plain, &subject->dented, sizeof subject->plain);

        signal.response.ring_strength = 1;
        check_ok(ball_press(subject, 0, signal));
        ball_update(subject);
        assert_memory_not_equal(&subject->plain, &subject->dented, sizeof subject->plain);
        for (int32_t i = 0; i < BALL_VERTICES; i++)
            check(subject->plain.positions[i].x < 0.99f || untouched(subject, i),
                  "a ring alone moved its middle");
        ball_destroy(subject);
    }
}

TEST(a_dent_across_a_seam_adds_no_crack_or_crease) {
    for (int path = 0; path < 2; path++) {
        ball *subject = ball_create_random(5, paths[path], NULL);
        int32_t place[BALL_VERTICES], dented = 0;
        for (int32_t i = 0; i < BALL_VERTICES; i++)
            place[flinch_mesh_source_vertices(subject->mesh)[i]] = i;
        for (int32_t first = 0; first < BALL_VERTICES; first += BALL_SECTORS + 1) {
            int32_t a = place[first], b = place[first + BALL_SECTORS];
            check_near(v3_distance(subject->dented.positions[a], subject->dented.positions[b]), 0, 0);
            check_below(v3_distance(subject->dented.normals[a], subject->dented.normals[b]), 1e-5);
            dented += !untouched(subject, a);
        }
        check_above(dented, 8);
        ball_destroy(subject);
    }
}

TEST(a_hit_on_a_border_has_one_shape_in_both_regions) {
    flinch_region_def halves[] = {ball_region("under", "low"), ball_region("top", "high")},
                      whole = ball_region("all", "both");
    halves[0].dent.reach = 0.3f;
    halves[0].dent.composition = halves[1].dent.composition = FLINCH_COMPOSITION_ADDITIVE;
    halves[1].focal_radius = whole.focal_radius = 1.3f;
    ball *split = ball_create(halves, 2, FLINCH_SIMD_AUTO), *one = ball_create(&whole, 1, FLINCH_SIMD_AUTO);
    flinch_dent_signal signal = ball_signal(v3(1, 0.2f, 0));
    signal.joint = BALL_HIGH;
    check_ok(flinch_dents_hit(split->dents, split->regions, split->joints, FLINCH_NONE, &signal, NULL));
    check_ok(ball_press(one, 0, signal));
    ball_update(split);
    ball_update(one);
    assert_int_equal(split->block.shape_count, 2);
    for (int32_t i = 0; i < BALL_VERTICES; i++)
        check_below(v3_distance(split->dented.positions[i], one->dented.positions[i]), 1e-6);
    ball_destroy(split);
    ball_destroy(one);
}

/* The greatest movement of the ball's skin within 45 degrees of `side`. */
static float movement_on(const ball *subject, vec3 side) {
    float most = 0;
    for (int32_t i = 0; i < BALL_VERTICES; i++)
        if (v3_dot(subject->plain.normals[i], side) > 0.707f)
            most = max_f(most, v3_distance(subject->dented.positions[i], subject->plain.positions[i]));
    return most;
}

TEST(a_hit_can_spare_the_far_side_of_a_part_thinner_than_its_slab) {
    uint64_t seed = 5;
    for (int turn = 0; turn < 16; turn++) {
        flinch_region_def region = ball_region("all", "both");
        region.dent.effect_radius = region.dent.normal_depth = 2;
        region.dent.spare_far_side = turn % 2;
        ball *subject = ball_create(&region, 1, FLINCH_SIMD_AUTO);
        mat3x4 moved = mat_rigid(random_rotation(&seed), v3(0, 0, 0));
        for (int joint = 0; joint < BALL_JOINTS; joint++)
            subject->joints[joint] = mat_mul(&moved, &subject->joints[joint]);
        vec3 side = random_direction(&seed);
        flinch_dent_signal signal = ball_signal(side);
        check_ok(flinch_dents_hit(subject->dents, subject->regions, subject->joints, 0, &signal, NULL));
        ball_update(subject);
        check_near(movement_on(subject, side), 0.3, 0.015);
        if (region.dent.spare_far_side)
            check_below(movement_on(subject, v3_scale(side, -1)), 0.003);
        else
            check_above(movement_on(subject, v3_scale(side, -1)), 0.1);
        ball_destroy(subject);
    }
}

TEST(a_game_s_own_vertices_are_dented_alike) {
    for (int path = 0; path < 2; path++) {
        ball *subject = ball_create_random(3, paths[path], NULL);
        const flinch_mesh_def *data = flinch_mesh_data(subject->mesh);
        for (int32_t first = 0; first < BALL_VERTICES; first += 101) {
            flinch_dent_vertices_def def = flinch_default_dent_vertices_def(&subject->block);
            def.vertex_count = min_i(101, BALL_VERTICES - first);
            def.bone_indices = data->bone_indices + 4 * first;
            def.bone_weights = data->bone_weights + 4 * first;
            def.positions = (float *)(subject->plain.positions + first);
            def.normals = (float *)(subject->plain.normals + first);
            def.tangents = (float *)(subject->plain.tangents + first);
            def.simd = paths[path];
            check_ok(flinch_dent_vertices(&def));
        }
        for (int32_t i = 0; i < BALL_VERTICES; i++) {
            check_near(v3_distance(subject->plain.positions[i], subject->dented.positions[i]), 0, 0);
            check_below(v3_distance(subject->plain.normals[i], subject->dented.normals[i]), 1e-5);
            check_below(v3_distance(tangent_of(&subject->plain, i), tangent_of(&subject->dented, i)), 1e-5);
        }
        ball_destroy(subject);
    }
}

TEST(ranges_give_the_same_bits_and_touch_nothing_else) {
    ball *subject = ball_create_random(4, FLINCH_SIMD_AUTO, NULL);
    flinch_skin_def def = flinch_default_skin_def(subject->mesh);
    def.skinning = subject->skinning;
    def.dents = &subject->block;
    def.positions = (float *)subject->plain.positions;
    def.normals = (float *)subject->plain.normals;
    def.tangents = (float *)subject->plain.tangents;
    memset(&subject->plain, 0, sizeof subject->plain);
    uint64_t seed = 1;
    for (int32_t first = 0, count; first < BALL_VERTICES; first += count) {
        count = min_i(random_below(&seed, 60), BALL_VERTICES - first);
        check_ok(flinch_skin_range(&def, first, count));
        check(first + count == BALL_VERTICES || subject->plain.tangents[first + count].w == 0,
              "a range overran");
    }
    assert_memory_equal(&subject->plain, &subject->dented, sizeof subject->plain);
    check_status(flinch_skin_range(&def, 1, BALL_VERTICES), FLINCH_OUT_OF_RANGE);
    check_status(flinch_skin_range(&def, -1, 1), FLINCH_OUT_OF_RANGE);
    subject->block.shape_count = FLINCH_DENT_BLOCK_CONTACTS + 1;
    check_status(flinch_skin(&def), FLINCH_BAD_ARGUMENT);
    ball_destroy(subject);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(positions_follow_the_formulas_and_normals_their_finite_differences),
        cmocka_unit_test(the_defaults_give_the_documented_shape),
        cmocka_unit_test(extreme_exponents_agree_on_both_paths),
        cmocka_unit_test(no_strength_and_a_disabled_module_leave_every_bit),
        cmocka_unit_test(a_dent_across_a_seam_adds_no_crack_or_crease),
        cmocka_unit_test(a_hit_on_a_border_has_one_shape_in_both_regions),
        cmocka_unit_test(a_hit_can_spare_the_far_side_of_a_part_thinner_than_its_slab),
        cmocka_unit_test(a_game_s_own_vertices_are_dented_alike),
        cmocka_unit_test(ranges_give_the_same_bits_and_touch_nothing_else),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
