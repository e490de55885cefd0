#include "record/recorder.h"

#include "base/error.h"
#include "base/maths.h"
#include "scene/names.h"
#include "scene/report.h"

#include <stdlib.h>
#include <string.h>

#define CAMERA_LAG 0.15f
#define CLOSE_UP 0.2f /* of the height */
#define CAPTION_SECONDS 1.2

/* The event most worth telling, lately. */
typedef struct news {
    report_line line;
    int rank; /* 0: none */
    double time;
} news;

struct recorder {
    recorder_def def;
    film *pictures;
    int32_t character, joint; /* either may be FLINCH_NONE */
    bool started;
    double time;
    camera frame_goal, cell_camera;
    camera_dolly dolly;
    int32_t frame_count, frames_done, cells_done;
    news for_frame, for_cell;
};

recorder_def recorder_default_def(const scene *shown) {
    return (recorder_def){.film = {.shown = shown, .cell_count = 20, .delay = 5},
                          .to = INFINITY,
                          .slowness = 1,
                          .yaw = radians(50),
                          .pitch = radians(14),
                          .zoom = 1};
}

static double frame_interval(const recorder_def *def) {
    return def->film.delay / 100.0 / def->slowness;
}

static flinch_status plan(recorder *self, flinch_error *error) {
    recorder_def *def = &self->def;
    const scene *shown = def->film.shown;
    def->to = fmin(def->to, shown->duration);
    if (!shown->character_count)
        return FAIL(error, FLINCH_BAD_ARGUMENT, "the scene has no character to picture");
    if (def->from > def->to)
        return FAIL(error, FLINCH_OUT_OF_RANGE, "the pictures would start at %g s, after their end at %g s",
                    def->from, def->to);
    double seconds = (def->to - def->from) * def->slowness;
    if (def->film.gif_path && seconds > RECORDER_MAX_GIF_SECONDS)
        return FAIL(error, FLINCH_OVER_LIMIT,
                    "%s: it would play for %g s, and the limit is %d; choose a part with --from and --to",
                    def->film.gif_path, seconds, RECORDER_MAX_GIF_SECONDS);
    self->frame_count =
        def->film.gif_path ? (int32_t)((def->to - def->from) / frame_interval(def) + 1e-6) + 1 : 0;
    if (def->character)
        TRY(scene_find_character(shown, def->character, &self->character, error));
    TRY(name_find(shown->characters[max_i(self->character, 0)].rig, NAME_JOINT, def->focus, &self->joint,
                  error));
    return film_create(&def->film, &self->pictures, error);
}

flinch_status recorder_create(const recorder_def *def, recorder **made, flinch_error *error) {
    recorder *self = calloc(1, sizeof *self);
    if (!self)
        return FAIL(error, FLINCH_OUT_OF_MEMORY, "no memory for pictures");
    *self = (recorder){.def = *def, .character = FLINCH_NONE};
    flinch_status status = plan(self, error);
    if (status == FLINCH_OK)
        *made = self;
    else
        recorder_destroy(self);
    return status;
}

void recorder_destroy(recorder *self) {
    if (self)
        film_destroy(self->pictures);
    free(self);
}

static int rank_of(const runner_event *event) {
    if (event->kind != RUNNER_WORLD)
        return event->kind == RUNNER_REFUSED ? 3 : 0;
    if (event->world->kind == FLINCH_EVENT_MONTAGE)
        return event->world->as.montage.kind == FLINCH_MONTAGE_STARTED;
    return event->world->kind == FLINCH_EVENT_STATE ? 2 : 3;
}

void recorder_hear(recorder *self, runner *run, const runner_event *event) {
    int rank = rank_of(event);
    if (!rank || event->time < self->def.from ||
        (self->character != FLINCH_NONE && event->character != self->character))
        return;
    news latest = {report_text(run, event), rank, event->time};
    if (rank >= self->for_cell.rank)
        self->for_cell = latest;
    if (rank >= self->for_frame.rank || event->time > self->for_frame.time + 0.3)
        self->for_frame = latest;
}

static const char *caption_of(const recorder *self, const runner *run, const news *latest) {
    flinch_character_info info = {0};
    assert_ok(
        flinch_character_query(runner_world(run), runner_character(run, max_i(self->character, 0)), &info));
    return latest->rank ? latest->line.text : info.dead ? "dead" : flinch_state_name(info.state);
}

/* Where a camera should go next. Zooming is left out, since it crops what this would keep in view. */
static camera follow(const recorder *self, const runner *run, const camera *last, float aspect) {
    int32_t first = max_i(self->character, 0);
    const scene_character *lead = &self->def.film.shown->characters[first];
    float yaw = character_front(lead) + self->def.yaw;
    flinch_placement joint;
    if (self->joint != FLINCH_NONE && flinch_character_joint(runner_world(run), runner_character(run, first),
                                                             self->joint, &joint) == FLINCH_OK)
        return (camera){joint.position, yaw, self->def.pitch, character_height(lead) * CLOSE_UP};
    camera_subject subject = scene_view_subject(film_view(self->pictures), run, self->character);
    return self->started ? camera_keeping(last, &subject, aspect)
                         : camera_framing(&subject, yaw, self->def.pitch, aspect);
}

static camera zoomed(const recorder *self, camera from) {
    from.radius /= self->def.zoom;
    return from;
}

static void move_cameras(recorder *self, const runner *run) {
    self->cell_camera = follow(self, run, &self->cell_camera, film_cell_aspect(self->pictures));
    self->frame_goal = follow(self, run, &self->frame_goal, film_frame_aspect(self->pictures));
    if (self->started && self->joint == FLINCH_NONE)
        camera_dolly_move(&self->dolly, &self->frame_goal, CAMERA_LAG,
                          (float)(runner_time(run) - self->time));
    else
        self->dolly.now = self->frame_goal;
    self->started = true;
    self->time = runner_time(run);
}

static double cell_time(const recorder_def *def, int32_t cell) {
    return def->from + (def->to - def->from) * cell / max_i(def->film.cell_count - 1, 1);
}

flinch_status recorder_watch(recorder *self, const runner *run, flinch_error *error) {
    const recorder_def *def = &self->def;
    double reach = runner_time(run) + def->film.shown->step / 2; /* each picture is of the nearest frame */
    if (reach < def->from || self->time > def->to)
        return FLINCH_OK;
    move_cameras(self, run);
    for (; self->cells_done < def->film.cell_count && cell_time(def, self->cells_done) <= reach;
         self->cells_done++) {
        camera from = zoomed(self, self->cell_camera);
        film_add_cell(self->pictures, run, &from, caption_of(self, run, &self->for_cell));
        self->for_cell.rank = 0;
    }
    if (self->time > self->for_frame.time + CAPTION_SECONDS)
        self->for_frame.rank = 0;
    for (; self->frames_done < self->frame_count &&
           def->from + self->frames_done * frame_interval(def) <= reach;
         self->frames_done++) {
        char stamp[32];
        (void)snprintf(stamp, sizeof stamp, "%.2f s", self->time);
        camera from = zoomed(self, self->dolly.now);
        TRY(film_add_frame(self->pictures, run, &from,
                           (film_caption){stamp, caption_of(self, run, &self->for_frame)}, error));
    }
    return FLINCH_OK;
}

flinch_status recorder_write(recorder *self, flinch_error *error) {
    return film_write(self->pictures, error);
}
