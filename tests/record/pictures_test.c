/* `flinch run --gif` and `--png`, and `flinch demo`, judged by the pictures that they write. */
#include "app/stage.h"

#include <stb_image.h>
#include <unistd.h>

typedef struct frames {
    int width, height, count, *delays;
    uint8_t *pixels;
} frames;

static frames frames_of(const char *path) {
    size_t size;
    uint8_t *bytes = (uint8_t *)read_file(path, &size);
    frames read = {.count = 1};
    int channels;
    read.pixels = bytes[0] == 'G'
                      ? stbi_load_gif_from_memory(bytes, (int)size, &read.delays, &read.width, &read.height,
                                                  &read.count, &channels, 4)
                      : stbi_load_from_memory(bytes, (int)size, &read.width, &read.height, &channels, 4);
    free(bytes);
    check(read.pixels, "%s is not a picture", path);
    return read;
}

static void frames_free(frames read) {
    stbi_image_free(read.pixels);
    stbi_image_free(read.delays);
}

static int milliseconds_of(const frames *read) {
    int sum = 0;
    for (int i = 0; i < read->count; i++)
        sum += read->delays[i];
    return sum;
}

/* Where the mannequin is: nothing else in a picture is so blue. */
typedef struct figure {
    int pixels, width, height;
} figure;

static figure figure_in(const frames *read, int frame) {
    int count = 0, left = read->width, right = 0, top = read->height, bottom = 0;
    const uint8_t *pixel = read->pixels + (size_t)frame * read->width * read->height * 4;
    for (int i = 0; i < read->width * read->height; i++, pixel += 4)
        if (pixel[2] > pixel[0] + 45) {
            count++;
            left = min_i(left, i % read->width);
            right = max_i(right, i % read->width);
            top = min_i(top, i / read->width);
            bottom = i / read->width;
        }
    return (figure){count, right - left, bottom - top};
}

#define figure_from(...)                                                                                     \
    (done(flinch("run", "fall.json", "--png", "one.png", "--cells", "1", "--size", "160x160", __VA_ARGS__)), \
     figure_of("one.png"))

static figure figure_of(const char *path) {
    frames read = frames_of(path);
    figure found = figure_in(&read, 0);
    frames_free(read);
    return found;
}

static int set_scene(void **state) {
    int status = set_stage(state);
    write_json("fall.json",
               "{'version': 1, 'duration': 2, " FIGURE "}], 'actions': [{'at': 0.2, 'do': 'kill'}]}");
    return status;
}

TEST(a_sheet_shows_the_time_and_the_side_that_were_asked_for) {
    figure front = figure_from("--view", "0"), side = figure_from("--view", "90"),
           far = figure_from("--view", "0", "--zoom", "0.5");
    check_above(front.height, 110);
    check_above(front.width, side.width * 1.3);
    check_near(far.height, front.height / 2.0, 4);
    check_below(figure_from("--from", "2", "--pitch", "0").height, 60);
    check_above(figure_from("--focus", "chest").pixels, front.pixels * 3);
}

TEST(a_gif_plays_for_as_long_as_its_part_of_the_scene) {
    done(flinch("run", "fall.json", "--gif", "part.gif", "--size", "96x96", "--from", "0.5", "--to", "1",
                "--slow", "2"));
    frames read = frames_of("part.gif");
    assert_int_equal(read.width, 96);
    assert_int_equal(milliseconds_of(&read), 1050);
    for (int frame = 0; frame < read.count; frame++)
        check_above(figure_in(&read, frame).pixels, 100); /* the camera keeps up */
    frames_free(read);
}

/* A baked dent is a morph target, and nothing else in that clip moves. */
static int pixels_moved_by_morphs(const char *keys) {
    write_json("morphed.json", "{'duration': 0.06, 'characters': [{'model': 'dented.glb', 'clip': %s}", keys);
    done(flinch("run", "morphed.json", "--png", "two.png", "--cells", "1", "--from", "0.05", "--size",
                "160x160", "--focus", "chest", "--view", "0"));
    frames shown = frames_of("two.png"), plain = frames_of("plain.png");
    int moved = 0;
    for (int i = 0; i < shown.width * 150; i++) /* above the caption */
        moved += abs(shown.pixels[4 * i + 2] - plain.pixels[4 * i + 2]) > 12;
    frames_free(shown);
    frames_free(plain);
    return moved;
}

TEST(morph_targets_show_as_a_base_clip_or_a_montage_drives_them) {
    write_json("dent.json",
               "{'duration': 0.5, " FIGURE
               ", 'clip': null}], 'actions': [{'at': 0, 'do': 'hit', 'joint': 'chest',"
               "'direction': [0, 0, -1], 'impulse': 200, 'animation': false, 'physics': false}]}");
    done(flinch("run", "dent.json", "--bake", "dented.glb"));
    write_json("morphed.json", "{'duration': 0.06, 'characters': [{'model': 'dented.glb', 'clip': null}]}");
    done(flinch("run", "morphed.json", "--png", "plain.png", "--cells", "1", "--from", "0.05", "--size",
                "160x160", "--focus", "chest", "--view", "0"));
    assert_int_equal(pixels_moved_by_morphs("null}]"), 0);
    check_above(pixels_moved_by_morphs("'reaction'}]"), 100);
    check_above(pixels_moved_by_morphs(
                    "null}], 'actions': [{'at': 0, 'do': 'play', 'clip': 'reaction', 'blend': 0}]"),
                100);
}

TEST(pictures_change_no_event) {
    char *plain = strdup(done(flinch("run", "fall.json", "--json", "--trace")));
    assert_string_equal(done(flinch("run", "fall.json", "--json", "--trace", "--png", "a.png", "--size",
                                    "64x64", "--show", "bodies,regions")),
                        plain);
    free(plain);
}

TEST(a_bad_request_is_refused_and_writes_nothing) {
    check_complaint(flinch("run", "fall.json", "--png", "no.png", "--size", "9x9"), 2, "--size");
    check_complaint(flinch("run", "fall.json", "--png", "no.png", "--show", "bodys"), 2, "\"bodies\"");
    check_complaint(flinch("run", "fall.json", "--png", "no.png", "--focus", "haed"), 1, "\"head\"");
    check_complaint(flinch("run", "fall.json", "--png", "no.png", "--from", "3"), 1, "after their end");
    check_complaint(flinch("run", "fall.json", "--png", "no.png", "--size", "4000x4000"), 1,
                    "over the limit");
    check_complaint(flinch("run", "fall.json", "--gif", "no.png", "--slow", "100"), 1, "the limit is 60");
    check_complaint(flinch("demo", "figure.glb", "--gif", "nowhere/no.gif"), 1, "nowhere/no.gif");
    check_complaint(flinch("demo", "missing.glb", "--png", "no.png"), 1, "missing.glb");
    assert_int_not_equal(access("no.png", F_OK), 0);
}

TEST(the_demo_tells_the_story_in_order_and_shows_it) {
    static const char *const story[] = {": flinch",   ": knock-down",     "ragdoll",       "settled face",
                                        "getting up", "control restored", "Wrote demo.gif"};
    const char *told = done(flinch("demo", "figure.glb", "--size", "128x96"));
    for (size_t i = 0; i < sizeof story / sizeof *story; i++) {
        check_mentions(told, story[i]);
        told = strstr(told, story[i]);
    }
    frames read = frames_of("demo.gif");
    figure first = figure_in(&read, 0), last = figure_in(&read, read.count - 1);
    int closest = 0, lowest = first.height;
    for (int frame = 0; frame < read.count; frame++) {
        closest = max_i(closest, figure_in(&read, frame).pixels);
        lowest = min_i(lowest, figure_in(&read, frame).height);
    }
    check_above(closest, first.pixels * 3);
    check_below(lowest, first.height / 2.0);
    check_above(last.height, last.width * 2);
    frames_free(read);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sheet_shows_the_time_and_the_side_that_were_asked_for),
        cmocka_unit_test(a_gif_plays_for_as_long_as_its_part_of_the_scene),
        cmocka_unit_test(morph_targets_show_as_a_base_clip_or_a_montage_drives_them),
        cmocka_unit_test(pictures_change_no_event),
        cmocka_unit_test(a_bad_request_is_refused_and_writes_nothing),
        cmocka_unit_test(the_demo_tells_the_story_in_order_and_shows_it)};
    return cmocka_run_group_tests(tests, set_scene, leave_scratch_folder);
}
