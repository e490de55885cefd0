/* A damaged cooked file is refused. One whose checksum was then made right is refused too, or else is safe.
 */
#include "asset/clip.h"
#include "asset/mesh.h"
#include "cook/file.h"
#include "cooked_sample.h"
#include "montage/set.h"

static cooked_file whole;

static int cook_sample(void **state __attribute__((unused))) {
    cooked_sample sample;
    cooked_sample_make(&sample);
    whole = cook(&sample.body.model, &sample.profile);
    cooked_sample_free(&sample);
    return 0;
}

static int free_sample(void **state __attribute__((unused))) {
    free(whole.bytes);
    return 0;
}

static cooked_file copy_of_whole(size_t size) {
    cooked_file file;
    check(cooked_keep(&file, whole.bytes, size), "out of memory");
    return file;
}

/* Frees the file. */
static void check_refused(cooked_file file, flinch_status wanted, const char *words) {
    counting_allocator counts = {0};
    flinch_cooked_def def = flinch_default_cooked_def(file.bytes, file.size);
    def.allocator = counting(&counts);
    flinch_model *model = NULL;
    flinch_error error;
    check_status(flinch_cooked_load(&def, &model, &error), wanted);
    check_mentions(error.message, words);
    check(!model && counts.live == 0, "a refusal left something behind");
    free(file.bytes);
}

TEST(a_bad_header_is_refused_with_its_cause) {
    check_refused(copy_of_whole(3), FLINCH_BAD_FILE, "not a cooked file");
    check_refused(copy_of_whole(20), FLINCH_BAD_FILE, "cut short");
    check_refused(copy_of_whole(whole.size - 100), FLINCH_BAD_FILE, "cut short");
    cooked_file file = copy_of_whole(whole.size);
    file.bytes[7] = '\r';
    check_refused(file, FLINCH_BAD_FILE, "copied as text");
    file = copy_of_whole(whole.size);
    file.bytes[offsetof(cooked_header, version)]++;
    check_refused(file, FLINCH_UNSUPPORTED, "cook it again");
    check_status(flinch_cooked_load(NULL, &(flinch_model *){0}, NULL), FLINCH_BAD_ARGUMENT);
}

TEST(flipped_bits_and_swapped_runs_are_refused) {
    uint64_t seed = 1;
    for (int32_t i = 0; i < 600; i++) {
        cooked_file file = copy_of_whole(whole.size);
        size_t span = file.size - 2 * COOKED_UNIT - 128, at = COOKED_UNIT + random_bits(&seed) % span;
        unsigned char bit = (unsigned char)(1 << random_below(&seed, 8));
        file.bytes[at] ^= bit;
        if (i % 2) /* the same bit of the same column, which one plain sum could miss */
            file.bytes[at + COOKED_UNIT * (size_t)(1 + i / 2 % 4)] ^= bit;
        check_refused(file, FLINCH_BAD_FILE, "checksum");
    }
    cooked_file file = copy_of_whole(whole.size);
    memcpy(file.bytes + 64, whole.bytes + 128, 64);
    memcpy(file.bytes + 128, whole.bytes + 64, 64);
    check_refused(file, FLINCH_BAD_FILE, "checksum");
}

TEST(a_file_that_is_cut_and_sealed_again_is_refused) {
    for (size_t size = COOKED_UNIT; size < whole.size; size += 31 * COOKED_UNIT) {
        cooked_file file = copy_of_whole(size);
        cooked_seal(file);
        check_refused(file, FLINCH_BAD_FILE, "damaged");
    }
}

/* `place` points into `whole`. */
static void check_edit_refused(const void *place, const void *value, size_t size, const char *words) {
    cooked_file file = copy_of_whole(whole.size);
    memcpy(file.bytes + ((const unsigned char *)place - whole.bytes), value, size);
    cooked_seal(file);
    check_refused(file, FLINCH_BAD_FILE, words);
}

TEST(what_would_fail_in_a_later_frame_is_refused_now) {
    flinch_model *model = load_cooked(whole);
    const flinch_mesh *mesh = model->mesh;
    const clip_frames *frames = &model->clips[0]->frames;
    const int32_t far = 1 << 20;
    const packed_block zeros = {{{0}}};
    check_edit_refused(mesh->data.indices + 4, &far, 4, "indices");
    check_edit_refused(mesh->data.bone_indices, &(uint16_t){0xffff}, 2, "bone_indices");
    check_edit_refused(mesh->data.bone_weights, &(float){0}, 4, "no weight");
    check_edit_refused(mesh->data.positions + 3 * mesh->data.vertex_count - 1, &(float){NAN}, 4, "positions");
    check_edit_refused(mesh->packets[1].bones, &(uint16_t){999}, 2, "bone in the mesh");
    check_edit_refused(mesh->nodes[1].bones, &(uint16_t){999}, 2, "bone in the mesh");
    check_edit_refused(mesh->sorted_triangles, &far, 4, "sorted_triangles");
    check_edit_refused(frames->packed + frames->block_count, &zeros, sizeof zeros, "frames in a clip");
    check_edit_refused(frames->rows, &(int32_t){0}, 4, "frames in a clip");
    check_edit_refused(frames->blocks, &far, 4, "block in a clip");
    check_edit_refused(frames->times + 1, &(float){100}, 4, "frames in a clip");
    check_edit_refused(model->clips[1]->tracks[0].values, &zeros, 16, "all zeros");
    check_edit_refused(model->rig->joint_bodies + model->rig->bodies[1].joint, &(int8_t){0}, 1,
                       "tree of bodies");
    check_edit_refused(model->rig->montages->montages[0].carried, &far, 4, "carried");
    check_edit_refused(model->morphs[0].positions.vertices, &far, 4, "vertices");
    flinch_cooked_destroy(model);
}

static void cover(bool *bulk, const void *items, size_t size) {
    memset(bulk + ((const unsigned char *)items - whole.bytes), true, size);
}

/* Most of the file is frames and vertices, which would take nearly every random edit. */
static bool *find_bulk(void) {
    bool *bulk = calloc(whole.size, sizeof *bulk);
    check(bulk, "out of memory");
    flinch_model *model = load_cooked(whole);
    const flinch_rig_info *info = flinch_rig_data(model->rig);
    for (int32_t i = 1; i < info->clip_count; i++) {
        const clip_frames *frames = &info->clips[i]->frames;
        const unsigned char *start = (const unsigned char *)info->clips[i]->constants;
        cover(bulk, start,
              (size_t)((const unsigned char *)(frames->values + frames->count * frames->row_count) - start));
    }
    const flinch_mesh *mesh = model->mesh;
    cover(bulk, mesh->data.positions,
          (size_t)((const char *)mesh->sorted_triangles - (const char *)mesh->data.positions));
    for (int32_t i = 0; i < flinch_rig_profile(model->rig)->montage_count; i++) {
        const segment *laid = model->rig->montages->montages[i].segments;
        if (laid->path)
            cover(bulk, laid->path, (size_t)laid->path_steps * sizeof *laid->path);
    }
    flinch_cooked_destroy(model);
    return bulk;
}

static void damage(cooked_file file, size_t at, uint64_t *seed) {
    static const float floats[] = {0, 1e-30f, -1, 1e6f, 1e14f, 3e38f, NAN};
    static const int32_t integers[] = {-1, 1, 2, 31, 4096, INT32_MAX};
    int32_t way = random_below(seed, 4);
    if (way == 0)
        memcpy(file.bytes + at, &floats[random_below(seed, COUNT_OF(floats))], 4);
    else if (way == 1)
        memcpy(file.bytes + at, &integers[random_below(seed, COUNT_OF(integers))], 4);
    else
        file.bytes[at] ^= (unsigned char)(1 << random_below(seed, 8));
}

static void check_sealed_edits(int32_t wanted) {
    bool *bulk = find_bulk();
    uint64_t seed = 7;
    int32_t played = 0, refused = 0;
    while (played < wanted) {
        size_t at = COOKED_UNIT + random_bits(&seed) % (whole.size - COOKED_UNIT - 4);
        if (bulk[at] && random_below(&seed, 50))
            continue;
        cooked_file file = copy_of_whole(whole.size);
        damage(file, at, &seed);
        cooked_seal(file);
        counting_allocator counts = {0};
        flinch_cooked_def def = flinch_default_cooked_def(file.bytes, file.size);
        def.allocator = counting(&counts);
        flinch_model *model = NULL;
        flinch_status status = flinch_cooked_load(&def, &model, NULL);
        check(status == FLINCH_BAD_FILE || (status == FLINCH_OK && cooked_play(model, model->rig, NULL)),
              "an edit at byte %zu is let through, and does not play", at);
        ++*(status == FLINCH_OK ? &played : &refused);
        flinch_cooked_destroy(model);
        assert_int_equal(counts.live, 0);
        free(file.bytes);
    }
    check_above(4 * refused, wanted);
    free(bulk);
}

TEST(a_sealed_edit_is_refused_or_plays_and_stays_finite) {
    check_sealed_edits(300);
}

TEST(so_does_one_of_a_creature) {
    figure dog;
    figure_make(&dog, (figure_def){.beast = BEAST_DOG});
    cooked_file person = whole;
    whole = cook(&dog.model, NULL);
    figure_free(&dog);
    check_sealed_edits(300);
    free(whole.bytes);
    whole = person;
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bad_header_is_refused_with_its_cause),
        cmocka_unit_test(flipped_bits_and_swapped_runs_are_refused),
        cmocka_unit_test(a_file_that_is_cut_and_sealed_again_is_refused),
        cmocka_unit_test(what_would_fail_in_a_later_frame_is_refused_now),
        cmocka_unit_test(a_sealed_edit_is_refused_or_plays_and_stays_finite),
        cmocka_unit_test(so_does_one_of_a_creature),
    };
    return cmocka_run_group_tests(tests, cook_sample, free_sample);
}
