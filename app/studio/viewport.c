#include "studio/viewport.h"

#include "base/maths.h"

#define CLICK_SLACK 0.02f /* of half the view's height */
#define ORBIT_RATE 2.2f   /* radians for half the view's height */
#define CAMERA_LAG 0.14f
#define MOST_PITCH 1.55f

static const scene_character *subject_of(const studio *shown) {
    return &runner_scene(studio_take(shown)->run)->characters[shown->set.subject];
}

/* A crowd is framed whole. */
static camera_subject outline_of(const viewport *self, const studio *shown) {
    int32_t framed =
        shown->set.kind == STAGE_CROWD || shown->set.kind == STAGE_SCENE ? FLINCH_NONE : shown->set.subject;
    camera_subject outline = scene_view_subject(self->looks, studio_take(shown)->run, framed);
    outline.least_radius *= stage_view_of(shown->set.kind).room;
    return outline;
}

void viewport_free(viewport *self) {
    scene_view_destroy(self->looks);
    self->looks = NULL;
}

void viewport_frame_all(viewport *self, const studio *shown) {
    if (!self->looks)
        return;
    camera_subject outline = outline_of(self, shown);
    self->goal = camera_framing(&outline, self->goal.yaw, self->goal.pitch, self->aspect);
    self->follows = true;
}

void viewport_frame_hit(viewport *self, const studio *shown) {
    const take *hit = history_last_hit(&shown->past);
    if (!hit)
        return;
    self->goal.target = take_outcome(hit)->hit.point;
    self->goal.radius = character_height(subject_of(shown)) * 0.22f;
    self->follows = false;
}

void viewport_look_from(viewport *self, const studio *shown, float yaw, float pitch) {
    self->goal.yaw = character_front(subject_of(shown)) + yaw;
    self->goal.pitch = clamp_f(pitch, -MOST_PITCH, MOST_PITCH);
}

static void change_set(viewport *self, studio *shown) {
    flinch_error error;
    bool same_view = self->looks && !self->follows && shown->set.kind == self->stage;
    viewport_free(self);
    self->set_revision = shown->set_revision;
    self->stage = shown->set.kind;
    self->drag = DRAG_NONE;
    if (!studio_check(shown, scene_view_create(runner_scene(studio_take(shown)->run), &self->looks, &error),
                      &error) ||
        same_view)
        return;
    stage_view usual = stage_view_of(shown->set.kind);
    viewport_look_from(self, shown, radians(usual.yaw), radians(usual.pitch));
    viewport_frame_all(self, shown);
    self->dolly = (camera_dolly){.now = self->goal};
}

bool viewport_update(viewport *self, studio *shown, float aspect, float seconds) {
    self->aspect = aspect;
    if (self->set_revision != shown->set_revision)
        change_set(self, shown);
    if (!self->looks)
        return false;
    if (self->follows && self->drag == DRAG_NONE) {
        camera_subject outline = outline_of(self, shown);
        self->goal = camera_keeping(&self->goal, &outline, aspect);
    }
    if (self->drag == DRAG_NONE)
        camera_dolly_move(&self->dolly, &self->goal, CAMERA_LAG, seconds);
    return true;
}

void viewport_zoom(viewport *self, float steps) {
    self->goal.radius = clamp_f(self->goal.radius * powf(0.85f, steps), 1e-3f, 1e5f);
    self->follows = false;
}

touch viewport_touch(const viewport *self, const studio *shown, view_point at) {
    const camera *from = &self->dolly.now;
    float reach = from->radius / CAMERA_SLOPE * 3 + character_height(subject_of(shown)) * 10;
    return studio_touch(shown, camera_eye(from), v3_scale(camera_ray(from, at.x, at.y), reach));
}

void viewport_throw(const viewport *self, studio *shown, view_point at) {
    touch aim = viewport_touch(self, shown, at);
    if (aim.character == FLINCH_NONE) {
        flinch_character_info info = studio_character(shown, shown->set.subject);
        const runner *run = studio_take(shown)->run;
        flinch_placement trunk;
        int32_t chest = flinch_rig_role_joint(info.rig, FLINCH_ROLE_CHEST);
        if (flinch_character_joint(runner_world(run), runner_character(run, shown->set.subject),
                                   chest != FLINCH_NONE ? chest : flinch_rig_body_joint(info.rig, 0),
                                   &trunk) != FLINCH_OK)
            return;
        aim = (touch){shown->set.subject, .point = trunk.position,
                      .direction =
                          v3_unit_or(dv3_sub(trunk.position, camera_eye(&self->dolly.now)), v3(0, 0, -1))};
    }
    studio_throw(shown, &aim, self->strength);
}

void viewport_press(viewport *self, const studio *shown, drag_kind wanted, view_point at) {
    if (self->drag != DRAG_NONE)
        return;
    self->pressed = self->pointer = at;
    self->drag = wanted;
    if (wanted != DRAG_PRESS)
        return;
    self->held = viewport_touch(self, shown, at);
    if (self->held.character == FLINCH_NONE)
        self->drag = DRAG_ORBIT;
}

/* Where the pointer's ray crosses the plane that faces the camera through the touched point. */
static dvec3 under_pointer(const viewport *self) {
    const camera *from = &self->dolly.now;
    vec3 back = camera_axes_of(from).back, ray = camera_ray(from, self->pointer.x, self->pointer.y);
    float depth = v3_dot(dv3_sub(self->held.point, camera_eye(from)), back);
    return dv3_add(camera_eye(from), v3_scale(ray, depth / v3_dot(ray, back)));
}

static void navigate(viewport *self, float across, float up) {
    camera *goal = &self->goal;
    *goal = self->dolly.now;
    if (self->drag == DRAG_ORBIT) {
        goal->yaw -= across * ORBIT_RATE;
        goal->pitch = clamp_f(goal->pitch - up * ORBIT_RATE, -MOST_PITCH, MOST_PITCH);
    } else if (self->drag == DRAG_PAN) {
        camera_axes axes = camera_axes_of(goal);
        goal->target = dv3_add(goal->target,
                               v3_scale(v3_along(v3_scale(axes.right, across), axes.up, up), -goal->radius));
        self->follows = false;
    } else {
        viewport_zoom(self, up * 8);
    }
    self->dolly = (camera_dolly){.now = *goal};
}

void viewport_move(viewport *self, studio *shown, view_point to) {
    float across = to.x - self->pointer.x, up = to.y - self->pointer.y;
    self->pointer = to;
    if (self->drag == DRAG_NONE || (across == 0 && up == 0))
        return;
    if (self->drag == DRAG_PRESS && hypotf(to.x - self->pressed.x, to.y - self->pressed.y) > CLICK_SLACK)
        self->drag = DRAG_PULL;
    if (self->drag == DRAG_PULL)
        studio_pull(shown, &self->held, under_pointer(self));
    else if (self->drag != DRAG_PRESS)
        navigate(self, across, up);
}

void viewport_release(viewport *self, studio *shown) {
    if (self->drag == DRAG_PULL)
        studio_order(shown, SCENE_LET_GO, self->held.character);
    if (self->drag == DRAG_PRESS) {
        touch now = viewport_touch(self, shown, self->pressed); /* the skin may have moved since */
        studio_hit(shown, now.character == FLINCH_NONE ? &self->held : &now, self->strength);
    }
    self->drag = DRAG_NONE;
}
