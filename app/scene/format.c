/* The keys of a scene file. A test holds schemas/scene.schema.json to these tables.
 * The values of montage commands and dent signals have no bounds here: they are the runtime's to refuse. */
#include "base/memory.h"
#include "scene/fields.h"

#define FAR 1e9
#define FAST 1000

#define SCENE(member) offsetof(scene, member)
#define BOX(member) offsetof(flinch_box, member)
#define CHARACTER(member) offsetof(scene_character, member)
#define ACTION(member) offsetof(scene_action, member)
#define SIGNAL(member) ACTION(as.dent.signal.member)

static const char *verb_choice(int value) {
    return scene_verb_name((scene_verb)value);
}

static const char *tier_choice(int value) {
    return flinch_tier_name((flinch_tier)value);
}

static const char *mode_choice(int value) {
    static const char *const names[] = {"pulse", "sustained", "six_stage"};
    return value < COUNT_OF(names) ? names[value] : NULL;
}

const field scene_fields[] = {
    {.key = "$schema"},
    {.key = "version"},
    {"duration", FIELD_DOUBLE, SCENE(duration), 0, SCENE_MAX_SECONDS, .required = true},
    {"step", FIELD_DOUBLE, SCENE(step), .low = 1e-5, .high = 60},
    {"ground", FIELD_BOOL, .offset = SCENE(ground)},
    {"floor_limit", FIELD_DOUBLE, SCENE(floor_limit), .low = -FAR, .high = FAR},
    {.key = "obstacles"},
    {"characters", .required = true},
    {.key = "actions"},
    {0}};

const field obstacle_fields[] = {
    {"center", FIELD_POINT, BOX(center), -FAR, FAR, .required = true},
    {"size", FIELD_VECTOR, BOX(size), 1e-3, 1e5, .required = true},
    {"rotation", FIELD_ROTATION, BOX(rotation), .low = -3600, .high = 3600},
    {"velocity", FIELD_VECTOR, BOX(velocity), .low = -FAST, .high = FAST},
    {0}};

const field character_fields[] = {
    {"name", FIELD_TEXT, .offset = CHARACTER(name)},
    {.key = "model"},
    {.key = "clips_from"},
    {.key = "profile"},
    {.key = "clip"},
    {"position", FIELD_POINT, CHARACTER(position), .low = -FAR, .high = FAR},
    {"heading", FIELD_FLOAT, CHARACTER(heading), .low = -1e6, .high = 1e6},
    {"scale", FIELD_SCALE, CHARACTER(scale), .low = -1e4, .high = 1e4},
    {0}};

const field action_fields[] = {
    {"at", FIELD_DOUBLE, ACTION(at), 0, SCENE_MAX_SECONDS, .required = true},
    {"do", FIELD_CHOICE, ACTION(verb), .required = true, .choices = verb_choice},
    {.key = "character"},
    {0}};

#define MONTAGE_FIELD {"montage", FIELD_TEXT, ACTION(montage), .required = true}
#define BLEND_FIELD {"blend", FIELD_DOUBLE, .offset = ACTION(as.montage.blend)}

static const field play_fields[] = {
    MONTAGE_FIELD,
    BLEND_FIELD,
    {"rate", FIELD_DOUBLE, .offset = ACTION(as.montage.rate)},
    {"section", FIELD_TEXT, ACTION(as.montage.section), .nullable = true},
    {"position", FIELD_DOUBLE, .offset = ACTION(as.montage.position)},
    {"stop_group", FIELD_BOOL, .offset = ACTION(as.montage.stop_group)},
    {0}};

static const field stop_fields[] = {MONTAGE_FIELD, BLEND_FIELD, {0}};

static const field pause_fields[] = {MONTAGE_FIELD, {0}};

static const field rate_fields[] = {MONTAGE_FIELD, {"rate", FIELD_DOUBLE, ACTION(as.montage.rate), .required = true}, {0}};

static const field jump_fields[] = {
    MONTAGE_FIELD, BLEND_FIELD, {"section", FIELD_TEXT, ACTION(as.montage.section), .required = true}, {0}};

static const field link_fields[] = {
    MONTAGE_FIELD,
    {"section", FIELD_TEXT, ACTION(as.montage.section), .required = true},
    {"next", FIELD_TEXT, ACTION(as.montage.next), .nullable = true},
    {0}};

static const field dent_fields[] = {
    {"region", FIELD_TEXT, ACTION(as.dent.region), .required = true},
    {"point", FIELD_POINT, .offset = ACTION(as.dent.point)},
    {"normal", FIELD_DIRECTION, .offset = SIGNAL(normal)},
    {"joint", FIELD_TEXT, ACTION(joint), .nullable = true},
    {"slot", FIELD_TEXT, SIGNAL(slot), .nullable = true},
    {"magnitude", FIELD_FLOAT, .offset = SIGNAL(magnitude)},
    {"blend_weight", FIELD_FLOAT, .offset = SIGNAL(blend_weight)},
    {"priority", FIELD_INT, SIGNAL(priority), .low = INT32_MIN, .high = INT32_MAX},
    {"mode", FIELD_CHOICE, SIGNAL(response.mode), .choices = mode_choice},
    {"dent_strength", FIELD_FLOAT, .offset = SIGNAL(response.dent_strength)},
    {"ring_strength", FIELD_FLOAT, .offset = SIGNAL(response.ring_strength)},
    {"radius_scale", FIELD_FLOAT, .offset = SIGNAL(response.radius_scale)},
    {"attack", FIELD_FLOAT, .offset = SIGNAL(response.attack)},
    {"hold", FIELD_FLOAT, .offset = SIGNAL(response.hold)},
    {"release", FIELD_FLOAT, .offset = SIGNAL(response.release)},
    {0}};

static const field hit_fields[] = {
    {"joint", FIELD_TEXT, ACTION(joint), .nullable = true},
    {"point", FIELD_POINT, ACTION(as.hit.point), .low = -FAR, .high = FAR},
    {"direction", FIELD_DIRECTION, ACTION(as.hit.direction), .required = true},
    {"impulse", FIELD_FLOAT, ACTION(as.hit.impulse), 0, 1e12, .required = true},
    {"normal", FIELD_DIRECTION, .offset = ACTION(as.hit.normal)},
    {"montage", FIELD_TEXT, ACTION(montage), .nullable = true},
    {"tier", FIELD_CHOICE, ACTION(as.hit.tier), .choices = tier_choice},
    {"max_tier", FIELD_CHOICE, ACTION(as.hit.max_tier), .choices = tier_choice},
    {"hit_stop", FIELD_FLOAT, ACTION(as.hit.hit_stop), .high = 3600},
    {"dent", FIELD_BOOL, .offset = ACTION(as.hit.dent)},
    {"animation", FIELD_BOOL, .offset = ACTION(as.hit.animation)},
    {"physics", FIELD_BOOL, .offset = ACTION(as.hit.physics)},
    {0}};

static const field blast_fields[] = {
    {"center", FIELD_POINT, ACTION(as.blast.center), -FAR, FAR, .required = true},
    {"radius", FIELD_FLOAT, ACTION(as.blast.radius), 1e-3, 1e6, .required = true},
    {"impulse", FIELD_FLOAT, ACTION(as.blast.impulse), 0, 1e12, .required = true},
    {"lift", FIELD_FLOAT, ACTION(as.blast.lift), .high = 100},
    {"occluded", FIELD_BOOL, .offset = ACTION(as.blast.occluded)},
    {"max_tier", FIELD_CHOICE, ACTION(as.blast.max_tier), .choices = tier_choice},
    {0}};

/* A recover takes the last three. */
static const field ragdoll_fields[] = {
    {"weight", FIELD_FLOAT, ACTION(as.ragdoll.weight), .high = 1},
    {"drive", FIELD_FLOAT, ACTION(as.ragdoll.drive.strength), .high = 10},
    {"below", FIELD_TEXT, ACTION(joint), .nullable = true},
    {"include_self", FIELD_BOOL, .offset = ACTION(as.ragdoll.bodies.include_self)},
    {"speed", FIELD_FLOAT, ACTION(as.ragdoll.speed), .low = -1e9, .high = 1e9},
    {0}};

static const field pull_fields[] = {
    {"joint", FIELD_TEXT, ACTION(joint), .required = true},
    {"point", FIELD_POINT, ACTION(as.pull), -FAR, FAR, .required = true},
    {0}};

static const field kill_fields[] = {
    {"montage", FIELD_TEXT, ACTION(montage), .nullable = true},
    {"delay", FIELD_FLOAT, ACTION(as.kill.delay), .low = -1, .high = 3600},
    {"fade", FIELD_FLOAT, ACTION(as.kill.fade), .high = 3600},
    {0}};

static const field move_fields[] = {
    {"velocity", FIELD_VECTOR, ACTION(as.move.velocity), .low = -FAST, .high = FAST},
    {"heading", FIELD_FLOAT, ACTION(as.move.heading), .low = -1e6, .high = 1e6},
    {0}};

static const field clip_fields[] = {
    {"clip", FIELD_TEXT, ACTION(as.clip.name), .required = true, .nullable = true},
    {"rate", FIELD_FLOAT, ACTION(as.clip.rate), .low = -100, .high = 100},
    {"blend", FIELD_FLOAT, ACTION(as.clip.blend), .high = 3600},
    {0}};

static const field time_scale_fields[] = {
    {"scale", FIELD_FLOAT, ACTION(as.time_scale), 0, SCENE_MAX_TIME_SCALE, .required = true}, {0}};

static const field probe_fields[] = {{"vertices", FIELD_BOOL, .offset = ACTION(as.vertices)}, {0}};

static const field no_fields[] = {{0}};

static const struct {
    const char *name;
    const field *fields;
} verbs[SCENE_VERB_COUNT] = {
    [SCENE_PLAY] = {"play", play_fields},
    [SCENE_STOP] = {"stop", stop_fields},
    [SCENE_PAUSE] = {"pause", pause_fields},
    [SCENE_RESUME] = {"resume", pause_fields},
    [SCENE_RATE] = {"rate", rate_fields},
    [SCENE_JUMP] = {"jump", jump_fields},
    [SCENE_LINK] = {"link", link_fields},
    [SCENE_DENT] = {"dent", dent_fields},
    [SCENE_HIT] = {"hit", hit_fields},
    [SCENE_BLAST] = {"blast", blast_fields},
    [SCENE_RAGDOLL] = {"ragdoll", ragdoll_fields},
    [SCENE_RECOVER] = {"recover", ragdoll_fields + 2},
    [SCENE_PULL] = {"pull", pull_fields},
    [SCENE_LET_GO] = {"let_go", no_fields},
    [SCENE_GET_UP] = {"get_up", no_fields},
    [SCENE_KILL] = {"kill", kill_fields},
    [SCENE_RESET] = {"reset", no_fields},
    [SCENE_MOVE] = {"move", move_fields},
    [SCENE_CLIP] = {"clip", clip_fields},
    [SCENE_TIME_SCALE] = {"time_scale", time_scale_fields},
    [SCENE_PROBE] = {"probe", probe_fields},
};

const char *scene_verb_name(scene_verb verb) {
    return verb < SCENE_VERB_COUNT ? verbs[verb].name : NULL;
}

const field *verb_fields(scene_verb verb) {
    return verbs[verb].fields;
}
