#include "record/story.h"

#include "base/error.h"
#include "base/maths.h"
#include "cli/progress.h"
#include "scene/report.h"

#define DELAY 4 /* hundredths of a second */
#define FRAME_SECONDS (DELAY / 100.0)
#define LIGHT_AT 0.9
#define MEDIUM_AT 2.1
#define HARD_AT 4.7
#define GIVE_UP_AT 20.0
#define SLOWNESS 6
#define CLOSE_UP 0.31f /* of the opening shot */

enum {
    RISING,
    RESTORED,
    OVER
};

static int32_t heaviest_joint(const flinch_rig *rig) {
    int32_t heaviest = 0, count = flinch_rig_data(rig)->body_count;
    for (int32_t i = 1; i < count; i++)
        heaviest = flinch_rig_body(rig, i)->mass > flinch_rig_body(rig, heaviest)->mass ? i : heaviest;
    return count ? flinch_rig_body_joint(rig, heaviest) : 0;
}

static scene_action blow(const story *self, double at, float speed, float lift) {
    const flinch_rig_info *rig = flinch_rig_data(self->hero.rig);
    scene_action action = scene_default_action(SCENE_HIT, at);
    action.joint = flinch_skeleton_data(rig->skeleton)->names[self->joint];
    action.as.hit.direction = v3(-sinf(self->yaw), lift, -cosf(self->yaw));
    action.as.hit.impulse = speed * rig->pace * rig->mass * powf(self->hero.scale.y, 3.5f);
    return action;
}

void story_cast(story *self, const flinch_model *model, const flinch_rig *rig) {
    const flinch_rig_info *info = flinch_rig_data(rig);
    const flinch_tuning *tuning = &flinch_rig_profile(rig)->tuning;
    *self = (story){.played = scene_default(), .hero = scene_default_character("hero")};
    self->hero.model = model;
    self->hero.rig = rig;
    self->hero.scale = likely_scale(rig);
    self->joint = flinch_rig_role_joint(rig, FLINCH_ROLE_CHEST);
    if (self->joint == FLINCH_NONE)
        self->joint = heaviest_joint(rig);
    self->yaw = character_front(&self->hero) + (info->humanoid ? 0 : PI_F / 2);
    self->blows[0] = blow(self, LIGHT_AT, tuning->stagger_speed * 0.9f, 0);
    self->blows[1] = blow(self, MEDIUM_AT, lerp_f(tuning->stagger_speed, tuning->knock_down_speed, 0.6f), 0);
    self->blows[2] = blow(self, HARD_AT, tuning->knock_down_speed * 1.15f, 0.1f);
    self->played.duration = GIVE_UP_AT;
    self->played.characters = &self->hero;
    self->played.character_count = 1;
    self->played.actions = self->blows;
    self->played.action_count = 3;
}

static bool in_slow_motion(double time) {
    return time > LIGHT_AT - 0.021 && time < LIGHT_AT + 0.28;
}

/* One frame of the picture, as two of the scene. Both plays take the same steps, so they are the same. */
static flinch_status advance(runner *run, flinch_error *error) {
    for (int half = 0; half < 2; half++) {
        double now = runner_time(run);
        TRY(runner_advance_to(run, now + FRAME_SECONDS / 2 / (in_slow_motion(now) ? SLOWNESS : 1), error));
    }
    return FLINCH_OK;
}

static dvec3 joint_position(const story *self, const runner *run) {
    flinch_placement joint = {0};
    assert_ok(flinch_character_joint(runner_world(run), runner_character(run, 0), self->joint, &joint));
    return joint.position;
}

typedef struct dry_run {
    story *told;
    FILE *timeline;
} dry_run;

static void take_note(void *user, runner *run, const runner_event *event) {
    const dry_run *self = user;
    const flinch_event *news = event->kind == RUNNER_WORLD ? event->world : NULL;
    if (news && news->kind == FLINCH_EVENT_MONTAGE && news->as.montage.kind != FLINCH_MONTAGE_STARTED &&
        news->as.montage.kind != FLINCH_MONTAGE_NOTIFY)
        return;
    report_line line = report_text(run, event);
    report_print(self->timeline, run, event->time, event->character, &line);
    if (news && news->kind == FLINCH_EVENT_HIT && event->time < MEDIUM_AT - 0.1)
        self->told->contact = dv3_sub(news->as.hit.point, joint_position(self->told, run));
    if (news && news->kind == FLINCH_EVENT_GET_UP) {
        self->told->times[RISING] = event->time;
        self->told->travel = dv3_sub(news->as.get_up.position, self->told->hero.position);
    }
    if (news && news->kind == FLINCH_EVENT_STATE && news->as.state.movement && event->time > HARD_AT) {
        self->told->times[RESTORED] = event->time;
        self->told->times[OVER] = event->time + 1.2;
    }
}

flinch_status story_dry_run(story *self, const char *physics, FILE *timeline, flinch_error *error) {
    dry_run notes = {self, timeline};
    runner *run = NULL;
    TRY(runner_create(&(runner_def){&self->played, physics, take_note, &notes}, &run, error));
    self->times[RISING] = self->times[RESTORED] = INFINITY;
    self->times[OVER] = GIVE_UP_AT;
    flinch_status status = FLINCH_OK;
    for (self->frame_count = 0; status == FLINCH_OK && runner_time(run) < self->times[OVER];
         self->frame_count++)
        status = advance(run, error);
    runner_destroy(run);
    if (status == FLINCH_OK && isinf(self->times[RESTORED]))
        return FAIL(error, FLINCH_UNSUPPORTED, "the character did not fall and get up within %g s",
                    GIVE_UP_AT);
    return status;
}

static film_caption caption_at(const story *self, double time) {
    if (time < LIGHT_AT - 0.3)
        return (film_caption){"Flinch", "one call for each hit"};
    if (time < LIGHT_AT + 0.28)
        return (film_caption){"Light hit", "the skin dents, and a ring rises (slow motion)"};
    if (time < MEDIUM_AT)
        return (film_caption){"Light hit", "a flinch, over whatever is playing"};
    if (time < HARD_AT)
        return (film_caption){"Medium hit", "it steps until it has caught itself"};
    if (time < self->times[RISING])
        return (film_caption){"Hard hit", "it fights the fall, and loses"};
    if (time < self->times[RESTORED])
        return (film_caption){"Get-up", "chosen by how the body lies"};
    return (film_caption){"Control restored", NULL};
}

typedef struct director {
    const story *told;
    film *pictures;
    camera wide;
    float close_radius;
    int32_t moves;
    camera_dolly dolly;
} director;

static void direct(director *self, const runner *run, float aspect) {
    const story *told = self->told;
    camera_subject subject = scene_view_subject(film_view(self->pictures), run, 0);
    double time = runner_time(run);
    /* A creature is hit on its side, and is seen from nearer its face. */
    float turn = flinch_rig_data(told->hero.rig)->humanoid ? 1 : -0.75f;
    if (time == 0) {
        self->dolly.now = self->wide =
            camera_framing(&subject, told->yaw + turn * radians(52), radians(12), aspect);
        self->close_radius = self->wide.radius * CLOSE_UP;
    }
    /* Room for the stagger, and then for the fall, so that the camera can hold still through each. */
    if (self->moves < 2 && time > (self->moves ? HARD_AT - 0.6 : LIGHT_AT)) {
        self->wide.target = dv3_add(self->wide.target, v3_scale(told->travel, self->moves ? 0.55f : 0.2f));
        self->moves++;
    }
    self->wide = camera_keeping(&self->wide, &subject, aspect);
    camera close = {dv3_add(joint_position(told, run), told->contact), told->yaw + turn * radians(30),
                    radians(8), self->close_radius};
    bool near = time > 0.35 && time < LIGHT_AT + 0.26;
    camera_dolly_move(&self->dolly, near ? &close : &self->wide, 0.16f, (float)FRAME_SECONDS);
}

static flinch_status shoot(const story *self, runner *run, film *pictures, const film_def *def,
                           flinch_error *error) {
    director crew = {.told = self, .pictures = pictures};
    float aspect = def->png_path ? film_cell_aspect(pictures) : film_frame_aspect(pictures);
    progress line = progress_start("Drawing");
    flinch_status status = FLINCH_OK;
    for (int32_t frame = 0, cell = 0; status == FLINCH_OK && frame < self->frame_count; frame++) {
        film_caption caption = caption_at(self, runner_time(run));
        direct(&crew, run, aspect);
        for (; cell < def->cell_count && cell * (self->frame_count - 1) <= frame * (def->cell_count - 1);
             cell++)
            film_add_cell(pictures, run, &crew.dolly.now, caption.title);
        status = film_add_frame(pictures, run, &crew.dolly.now, caption, error);
        if (status == FLINCH_OK)
            status = advance(run, error);
        progress_show(&line, (double)frame / self->frame_count);
    }
    if (status == FLINCH_OK)
        status = film_write(pictures, error);
    progress_clear(&line);
    return status;
}

flinch_status story_film(story *self, const char *physics, film_def def, flinch_error *error) {
    def.shown = &self->played;
    def.delay = DELAY;
    film *pictures = NULL;
    runner *run = NULL;
    flinch_status status = film_create(&def, &pictures, error);
    if (status == FLINCH_OK)
        status = runner_create(&(runner_def){.played = &self->played, .physics = physics}, &run, error);
    if (status == FLINCH_OK)
        status = shoot(self, run, pictures, &def, error);
    runner_destroy(run);
    film_destroy(pictures);
    return status;
}
