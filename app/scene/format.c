/* The keys of a scene file. The reader, the writer and the schema all come from these tables.
 * The values of montage commands and dent signals have no bounds here: they are the runtime's to refuse. */
#include "base/memory.h"
#include "scene/fields.h"

#define FAR 1e9
#define FAST 1000

#define SCENE(member) offsetof(scene, member)
#define OBSTACLE(member) offsetof(scene_obstacle, member)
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
    {"$schema", .help = "For editors"},
    {"version", .help = "Of the format"},
    {"duration", "Seconds", FIELD_DOUBLE, SCENE(duration), 0, SCENE_MAX_SECONDS, .required = true},
    {"step", "The frame time, not the physics tick", FIELD_DOUBLE, SCENE(step), 1e-5, .high = 60},
    {"ground", "Whether the plane y = 0 is there", FIELD_BOOL, .offset = SCENE(ground)},
    {"floor_limit", "A body below this height is out of the world", FIELD_DOUBLE, SCENE(floor_limit), -FAR,
     .high = FAR},
    {"obstacles", .help = "Scenery and props"},
    {"characters", "The cast", .required = true},
    {"actions", .help = "In any order; those with one time run in the file's"},
    {0}};

const field obstacle_fields[] = {
    {"center", "At time 0", FIELD_POINT, OBSTACLE(center), -FAR, .high = FAR},
    {"size", "A box: its whole lengths", FIELD_VECTOR, OBSTACLE(shape.size), 1e-3, .high = 1e5},
    {"radius", "A ball", FIELD_FLOAT, OBSTACLE(shape.radius), 1e-3, .high = 1e5},
    {"points", .help = "A convex shape: their hull"},
    {"heights", .help = "A height field: rows along Z, of heights along X; null makes a hole"},
    {"cell", "From one of those heights to the next", FIELD_FLOAT, OBSTACLE(cell), 1e-3, .high = 1e3},
    {"mesh", .help = "The triangles of a glTF or FBX file"},
    {"convex", "Takes the mesh's hull, as a mass does too", FIELD_BOOL, .offset = OBSTACLE(convex)},
    {"two_sided", "Makes triangles solid from behind as well", FIELD_BOOL,
     .offset = OBSTACLE(shape.two_sided)},
    {"rotation", "Degrees about X, then Y, then Z; or a quaternion, x y z w", FIELD_ROTATION,
     OBSTACLE(rotation), -3600, .high = 3600},
    {"velocity", "Steady, or a prop's at the start", FIELD_VECTOR, OBSTACLE(velocity), -FAST, .high = FAST},
    {"spin", "Likewise, in radians a second", FIELD_VECTOR, OBSTACLE(spin), -50, .high = 50},
    {"mass", "Makes it a free prop", FIELD_FLOAT, OBSTACLE(mass), 1e-4, .high = 1e9},
    {0}};

const field character_fields[] = {
    {"name", "For actions and events", FIELD_TEXT, .offset = CHARACTER(name)},
    {"model", .help = "A glTF, GLB, VRM or FBX file; left out, the mannequin"},
    {"clips_from", .help = "Further files of clips"},
    {"profile", .help = "A profile, or the path of one"},
    {"clip", .help = "The base pose, by name or index; null is the rest pose; left out, the idle"},
    {"position", "Of the root", FIELD_POINT, CHARACTER(position), -FAR, .high = FAR},
    {"heading", "Degrees about Y; 0 faces +Z", FIELD_FLOAT, CHARACTER(heading), -1e6, .high = 1e6},
    {"scale", "One number or three; a negative one mirrors", FIELD_SCALE, CHARACTER(scale), -1e4,
     .high = 1e4},
    {"plant_feet", "Keeps its feet on the real ground, and from sliding", FIELD_BOOL,
     .offset = CHARACTER(plant_feet)},
    {0}};

/* The verb is first, since it says which other keys there are. */
const field action_fields[] = {
    {"do", "The action", FIELD_CHOICE, ACTION(verb), .required = true, .choices = verb_choice},
    {"at", "Seconds from the start", FIELD_DOUBLE, ACTION(at), 0, SCENE_MAX_SECONDS, .required = true},
    {"character", .help = "A name; left out, the first character"},
    {0}};

// clang-format off
#define MONTAGE_FIELD {"montage", "Its name", FIELD_TEXT, .offset = ACTION(montage)}, \
    {"clip", "A plain clip's name, in place of a montage's", FIELD_TEXT, .offset = ACTION(as.montage.clip)}
#define BLEND_FIELD(help) {"blend", help, FIELD_DOUBLE, .offset = ACTION(as.montage.blend)}
#define SECTION_FIELD {"section", "Its name", FIELD_TEXT, ACTION(as.montage.section), .required = true}
// clang-format on

static const field play_fields[] = {
    MONTAGE_FIELD,
    {"rate", "A negative one plays backwards", FIELD_DOUBLE, .offset = ACTION(as.montage.rate)},
    {"section", "Where to start", FIELD_TEXT, ACTION(as.montage.section), .nullable = true},
    {"position", "Where to start, in the montage's seconds", FIELD_DOUBLE,
     .offset = ACTION(as.montage.position)},
    BLEND_FIELD("Seconds; left out, the montage's blend_in"),
    {"stop_group", "Interrupts the montages of its slot group", FIELD_BOOL,
     .offset = ACTION(as.montage.stop_group)},
    {"blend_out", "Seconds; left out, the montage's", FIELD_DOUBLE, .offset = ACTION(as.montage.blend_out)},
    {"slot", "Left out, the montage's", FIELD_TEXT, ACTION(as.montage.slot), .nullable = true},
    {"loops", "How many times a plain clip plays; -1 until it is stopped", FIELD_INT,
     ACTION(as.montage.loops), INT32_MIN, .high = INT32_MAX},
    {"mirror", "Plays it left for right", FIELD_BOOL, .offset = ACTION(as.montage.mirror)},
    {0}};

static const field stop_fields[] = {
    MONTAGE_FIELD, BLEND_FIELD("Seconds; left out, the montage's blend_out"), {0}};

static const field pause_fields[] = {MONTAGE_FIELD, {0}};

static const field rate_fields[] = {
    MONTAGE_FIELD,
    {"rate", "Replaces the play rate", FIELD_DOUBLE, ACTION(as.montage.rate), .required = true},
    {0}};

static const field jump_fields[] = {
    MONTAGE_FIELD, SECTION_FIELD, BLEND_FIELD("Seconds; left out, the montage's seam_blend"), {0}};

static const field link_fields[] = {MONTAGE_FIELD,
                                    SECTION_FIELD,
                                    {"next", "The section after it; null ends the montage", FIELD_TEXT,
                                     ACTION(as.montage.next), .nullable = true},
                                    {0}};

static const field dent_fields[] = {
    {"region", "Its name", FIELD_TEXT, ACTION(as.dent.region), .required = true},
    {"point", "In the world", FIELD_POINT, ACTION(as.dent.point), .nullable = true},
    {"normal", "Outward", FIELD_DIRECTION, SIGNAL(normal), .nullable = true},
    {"joint", "The contact follows it", FIELD_TEXT, ACTION(joint), .nullable = true},
    {"slot", "Takes over the live contact of this name", FIELD_TEXT, SIGNAL(slot), .nullable = true},
    {"magnitude", "Above 0; over 1 only ranks higher", FIELD_FLOAT, .offset = SIGNAL(magnitude)},
    {"blend_weight", "Above 0", FIELD_FLOAT, .offset = SIGNAL(blend_weight)},
    {"priority", "Decides who stays in a full region", FIELD_INT, SIGNAL(priority), INT32_MIN,
     .high = INT32_MAX},
    {"mode", "Only a pulse is accepted", FIELD_CHOICE, SIGNAL(response.mode), .choices = mode_choice},
    {"dent_strength", "0 to 2", FIELD_FLOAT, .offset = SIGNAL(response.dent_strength)},
    {"ring_strength", "0 to 2", FIELD_FLOAT, .offset = SIGNAL(response.ring_strength)},
    {"radius_scale", "0.25 to 2", FIELD_FLOAT, .offset = SIGNAL(response.radius_scale)},
    {"attack", "Seconds", FIELD_FLOAT, .offset = SIGNAL(response.attack)},
    {"hold", "Seconds", FIELD_FLOAT, .offset = SIGNAL(response.hold)},
    {"release", "Seconds", FIELD_FLOAT, .offset = SIGNAL(response.release)},
    {0}};

static const field hit_fields[] = {
    {"joint", "A joint or a role to aim at", FIELD_TEXT, ACTION(joint), .nullable = true},
    {"point", "On or near the skin", FIELD_POINT, ACTION(as.hit.point), -FAR, .high = FAR},
    {"direction", "The way that the blow travels", FIELD_DIRECTION, ACTION(as.hit.direction),
     .required = true},
    {"impulse", "N s", FIELD_FLOAT, ACTION(as.hit.impulse), 0, 1e12, .required = true},
    {"radius", "Of what struck, for the dent's width", FIELD_FLOAT, ACTION(as.hit.radius), .high = 1e6},
    {"normal", "Of the skin, outward", FIELD_DIRECTION, .offset = ACTION(as.hit.normal)},
    {"montage", "Played in place of the rig's reaction", FIELD_TEXT, ACTION(montage), .nullable = true},
    {"tier", "Forces this tier", FIELD_CHOICE, ACTION(as.hit.tier), .choices = tier_choice},
    {"max_tier", "The highest tier allowed", FIELD_CHOICE, ACTION(as.hit.max_tier), .choices = tier_choice},
    {"hit_stop", "Freezes the character for so many seconds", FIELD_FLOAT, ACTION(as.hit.hit_stop),
     .high = 3600},
    {"dent", "Dents the skin", FIELD_BOOL, .offset = ACTION(as.hit.dent)},
    {"animation", "Plays a reaction", FIELD_BOOL, .offset = ACTION(as.hit.animation)},
    {"physics", "Moves the bodies", FIELD_BOOL, .offset = ACTION(as.hit.physics)},
    {0}};

static const field push_fields[] = {
    {"velocity", "Added to the whole body's", FIELD_VECTOR, ACTION(as.push.velocity), -1e4, 1e4,
     .required = true},
    {"tier", "Forces this tier", FIELD_CHOICE, ACTION(as.push.tier), .choices = tier_choice},
    {"max_tier", "The highest tier allowed", FIELD_CHOICE, ACTION(as.push.max_tier), .choices = tier_choice},
    {0}};

static const field blast_fields[] = {
    {"center", "In the world", FIELD_POINT, ACTION(as.blast.center), -FAR, FAR, .required = true},
    {"radius", "Where the impulse falls to 0", FIELD_FLOAT, ACTION(as.blast.radius), 1e-3, 1e6,
     .required = true},
    {"impulse", "N s, at the centre", FIELD_FLOAT, ACTION(as.blast.impulse), 0, 1e12, .required = true},
    {"lift", "Tilts each blow upward; 1 is 45 degrees", FIELD_FLOAT, ACTION(as.blast.lift), .high = 100},
    {"occluded", "Obstacles shield", FIELD_BOOL, .offset = ACTION(as.blast.occluded)},
    {"max_tier", "The highest tier allowed", FIELD_CHOICE, ACTION(as.blast.max_tier), .choices = tier_choice},
    {0}};

/* A recover takes the last three. */
static const field ragdoll_fields[] = {
    {"weight", "0 shows animation, 1 physics", FIELD_FLOAT, ACTION(as.ragdoll.weight), .high = 1},
    {"drive", "Toward the animation: 0 is limp, 1 firm", FIELD_FLOAT, ACTION(as.ragdoll.drive.strength),
     .high = 10},
    {"below", "A joint or a role; left out, the whole body", FIELD_TEXT, ACTION(joint), .nullable = true},
    {"alone", "Only the body that carries that joint", FIELD_BOOL, .offset = ACTION(alone)},
    {"include_self", "With that joint's own body", FIELD_BOOL,
     .offset = ACTION(as.ragdoll.bodies.include_self)},
    {"speed", "Of the transition; 0 is instant", FIELD_FLOAT, ACTION(as.ragdoll.speed), -1e9, .high = 1e9},
    {0}};

static const field pull_fields[] = {
    {"joint", "A joint or a role", FIELD_TEXT, ACTION(joint), .required = true},
    {"point", "Where to", FIELD_POINT, ACTION(as.pull), -FAR, FAR, .required = true},
    {0}};

static const field grab_fields[] = {
    {"joint", "A joint or a role", FIELD_TEXT, ACTION(joint), .required = true},
    {"point", "Where to hold it", FIELD_POINT, ACTION(as.grab.target), -FAR, FAR, .required = true},
    {"strength", "N; 0 is three times the character's weight", FIELD_FLOAT, ACTION(as.grab.strength),
     .high = 1e12},
    {"slack", "How far it gives before it breaks; 0 is 15% of the height", FIELD_FLOAT, ACTION(as.grab.slack),
     .high = 1e6},
    {"breaks", "False: it only slips", FIELD_BOOL, .offset = ACTION(as.grab.breaks)},
    {0}};

static const field throw_fields[] = {
    {"position", "Where the ball starts", FIELD_POINT, ACTION(as.ball.position), -FAR, FAR, .required = true},
    {"velocity", "At the start", FIELD_VECTOR, ACTION(as.ball.velocity), -FAST, .high = FAST},
    {"mass", "Kilograms", FIELD_FLOAT, ACTION(as.ball.mass), 1e-4, .high = 1e9},
    {"radius", "Of the ball", FIELD_FLOAT, ACTION(as.ball.radius), 1e-3, .high = 1e3},
    {0}};

static const field hide_fields[] = {
    {"joint", "A joint or a role, with all below it", FIELD_TEXT, ACTION(joint), .required = true},
    {"hidden", "False shows it again", FIELD_BOOL, .offset = ACTION(as.hidden)},
    {0}};

static const field kill_fields[] = {
    {"montage", "A death to play first", FIELD_TEXT, ACTION(montage), .nullable = true},
    {"delay", "Seconds until the body is let go; -1 is half the montage", FIELD_FLOAT,
     ACTION(as.kill.def.delay), -1, .high = 3600},
    {"drop", "The joints of up to four props that fall from its hands", FIELD_NAMES,
     .offset = ACTION(as.kill.drops)},
    {"fade", "Seconds for the drive to die away", FIELD_FLOAT, ACTION(as.kill.def.fade), .high = 3600},
    {0}};

static const field move_fields[] = {
    {"velocity", "Kept until the next move; its y is a jump", FIELD_VECTOR, ACTION(as.move.velocity), -FAST,
     .high = FAST},
    {"heading", "Degrees about Y; 0 faces +Z", FIELD_FLOAT, ACTION(as.move.heading), -1e6, .high = 1e6},
    {0}};

static const field clip_fields[] = {
    {"clip", "Its name; null is the rest pose", FIELD_TEXT, ACTION(as.clip.name), .required = true,
     .nullable = true},
    {"rate", "A negative one plays backwards", FIELD_FLOAT, ACTION(as.clip.rate), -100, .high = 100},
    {"blend", "Seconds", FIELD_FLOAT, ACTION(as.clip.blend), .high = 3600},
    {"second", "A clip to mix with it, cycle for cycle", FIELD_TEXT, ACTION(as.clip.second),
     .nullable = true},
    {"weight", "Of the second clip", FIELD_FLOAT, ACTION(as.clip.weight), .high = 1},
    {"mirror", "Plays it left for right", FIELD_BOOL, .offset = ACTION(as.clip.mirror)},
    {0}};

static const field warp_fields[] = {
    {"name", "Of the montages' warp windows", FIELD_TEXT, ACTION(as.warp.name), .required = true},
    {"position", "Where the root is to be; left out, the target is cleared", FIELD_POINT,
     ACTION(as.warp.position), -FAR, .high = FAR},
    {"heading", "Degrees about Y; left out, the way from the root to there", FIELD_FLOAT,
     ACTION(as.warp.heading), -1e6, .high = 1e6},
    {0}};

static const field reach_fields[] = {
    {"joint", "A hand or a foot, by name or role", FIELD_TEXT, ACTION(joint), .required = true},
    {"point", "In the world; left out, the limb goes back to its animation", FIELD_POINT,
     ACTION(as.reach.point), -FAR, .high = FAR},
    {"blend", "Seconds", FIELD_FLOAT, ACTION(as.reach.blend), .high = 3600},
    {0}};

static const field time_scale_fields[] = {
    {"scale", "0 is hit-stop", FIELD_FLOAT, ACTION(as.time_scale), 0, SCENE_MAX_TIME_SCALE, .required = true},
    {0}};

static const field probe_fields[] = {
    {"vertices", "With every position and normal", FIELD_BOOL, .offset = ACTION(as.vertices)}, {0}};

static const field no_fields[] = {{0}};

static const struct {
    const char *name;
    const field *fields;
    const char *help;
} verbs[SCENE_VERB_COUNT] = {
    [SCENE_PLAY] = {"play", play_fields, "Plays a montage, or a plain clip"},
    [SCENE_STOP] = {"stop", stop_fields, "Interrupts a montage"},
    [SCENE_PAUSE] = {"pause", pause_fields, "Pauses a montage"},
    [SCENE_RESUME] = {"resume", pause_fields, "Resumes a montage"},
    [SCENE_RATE] = {"rate", rate_fields, "Sets a montage's play rate"},
    [SCENE_JUMP] = {"jump", jump_fields, "Jumps to a montage's section"},
    [SCENE_LINK] = {"link", link_fields, "Sets the section that follows another"},
    [SCENE_DENT] = {"dent", dent_fields, "Sends a dent signal"},
    [SCENE_HIT] = {"hit", hit_fields, "Hits the character, at a point or toward a joint"},
    [SCENE_PUSH] = {"push", push_fields, "Shoves the whole body, with no contact"},
    [SCENE_BLAST] = {"blast", blast_fields, "Hits every character in reach"},
    [SCENE_RAGDOLL] = {"ragdoll", ragdoll_fields, "Simulates bodies until a recover or a get_up"},
    [SCENE_RECOVER] = {"recover", ragdoll_fields + 2, "Blends bodies back to animation"},
    [SCENE_PULL] = {"pull", pull_fields, "Drags a joint's body until a let_go"},
    [SCENE_GRAB] = {"grab", grab_fields, "Holds a joint's body with a strength, until it breaks or a let_go"},
    [SCENE_LET_GO] = {"let_go", no_fields, "Ends a pull or a grab"},
    [SCENE_THROW] = {"throw", throw_fields, "Throws a ball; the seventeenth takes the place of the first"},
    [SCENE_HIDE] = {"hide", hide_fields, "Hides a joint's skin, such as a sword"},
    [SCENE_GET_UP] = {"get_up", no_fields, "Gets up, once settled and with room"},
    [SCENE_KILL] = {"kill", kill_fields, "Goes slack and stays down"},
    [SCENE_RESET] = {"reset", no_fields, "Respawns where the character started"},
    [SCENE_MOVE] = {"move", move_fields, "Moves the root as a game's controller would"},
    [SCENE_CLIP] = {"clip", clip_fields, "Changes the base clip"},
    [SCENE_WARP] = {"warp", warp_fields, "Sets the target of a montage's warp windows"},
    [SCENE_REACH] = {"reach", reach_fields,
                     "Holds a hand or a foot at a point, by IK between montages and physics"},
    [SCENE_TIME_SCALE] = {"time_scale", time_scale_fields, "Slows or hastens the whole world"},
    [SCENE_PROBE] = {"probe", probe_fields, "Reports the character's pose, skin and contacts"},
};

const char *scene_verb_name(scene_verb verb) {
    return verb < SCENE_VERB_COUNT ? verbs[verb].name : NULL;
}

const field *verb_fields(scene_verb verb) {
    return verbs[verb].fields;
}

const char *verb_help(scene_verb verb) {
    return verbs[verb].help;
}
