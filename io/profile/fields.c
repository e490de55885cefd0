#include "profile/fields.h"

#include "json/decimal.h"

#define HUGE_VALUE 1e15
#define TINY_VALUE 1e-9

#define AT(owner, member, as) .kind = FIELD_##as, .offset = offsetof(owner, member)
#define KEY(owner, member, as) .key = #member, AT(owner, member, as)
#define RANGE(least, most) .low = (least), .high = (most)
#define PARTS(array) .parts = (array), .part_count = COUNT_OF(array)
#define ITEMS(owner, count, type, most)                                                                      \
    .count_offset = offsetof(owner, count), .item_size = sizeof(type), .limit = (most)
#define EACH(...) .parts = (const field[]){{__VA_ARGS__}}, .part_count = 1

static const char *name_at(const char *const *names, int32_t count, int32_t index) {
    return index >= 0 && index < count ? names[index] : NULL;
}

/* Defines `function` to name an enum's values, in order. */
#define CHOICES(function, ...)                                                                               \
    static const char *function(int32_t index) {                                                             \
        static const char *const names[] = {__VA_ARGS__};                                                    \
        return name_at(names, COUNT_OF(names), index);                                                       \
    }

CHOICES(limit_name, "cone", "hinge")
CHOICES(pin_name, "none", "kinematic", "simulated")
CHOICES(composition_name, "reskinning", "additive")
CHOICES(goal_name, "both", "position", "heading")
CHOICES(reaction_name, "flinch", "stagger", "get_up")
CHOICES(side_name, "any", "front", "back", "left", "right")
CHOICES(height_name, "any", "high", "middle", "low")
CHOICES(facing_name, "any", "up", "down")

static const char *role_name(int32_t index) {
    return flinch_role_name((flinch_role)index);
}

static const char *limb_name(int32_t index) {
    return flinch_limb_kind_name((flinch_limb_kind)index);
}

static const char *curve_name(int32_t index) {
    return flinch_blend_curve_name((flinch_blend_curve)index);
}

static void start_profile(any_item *item) {
    item->profile = flinch_default_profile();
}

static void start_body(any_item *item) {
    item->body = flinch_default_body_def(NULL);
}

static void start_region(any_item *item) {
    item->region = flinch_default_region_def(NULL);
}

static void start_segment(any_item *item) {
    item->segment = flinch_default_segment_def(NULL);
}

static void start_montage(any_item *item) {
    item->montage = flinch_default_montage_def(NULL);
}

static void start_clip(any_item *item) {
    item->clip = flinch_default_clip_settings(NULL);
}

/* A tuple's parts count from the tuple. */
static const field axes[] = {{AT(flinch_quat, x, FLOAT), RANGE(-1e6, 1e6)},
                             {AT(flinch_quat, y, FLOAT), RANGE(-1e6, 1e6)},
                             {AT(flinch_quat, z, FLOAT), RANGE(-1e6, 1e6)},
                             {AT(flinch_quat, w, FLOAT), RANGE(-1e6, 1e6)}};

#define VECTOR .parts = axes, .part_count = 3
#define LIMIT(member, as) .key = #member, AT(flinch_body_def, limit.member, as)

static const field capsule[] = {
    {KEY(flinch_body_def, from, TUPLE), VECTOR, .required = true,
     .help = "One end's centre, in metres from the joint"},
    {KEY(flinch_body_def, to, TUPLE), VECTOR, .required = true, .help = "The other end's centre"},
    {KEY(flinch_body_def, radius, FLOAT), RANGE(0, 1e6), .required = true, .help = "Metres"}};

static const field limit[] = {
    {LIMIT(kind, CHOICE), .choice = limit_name, .required = true,
     .help = "A cone twists about X and swings about Y and Z; a hinge turns about Z"},
    {LIMIT(min, ANGLE), RANGE(-180, 0), .help = "The least twist or turn, in degrees"},
    {LIMIT(max, ANGLE), RANGE(0, 180), .help = "The greatest twist or turn, in degrees"},
    {LIMIT(swing_y, ANGLE), RANGE(0, 180), .help = "The cone's half-angle about Y, in degrees"},
    {LIMIT(swing_z, ANGLE), RANGE(0, 180), .help = "The cone's half-angle about Z, in degrees"},
    {LIMIT(parent_frame, TUPLE), PARTS(axes), .help = "The limit's axes in the parent body, as x, y, z, w"},
    {LIMIT(child_frame, TUPLE), PARTS(axes), .help = "The limit's axes in this body; X runs along the bone"}};

static const field body[] = {{KEY(flinch_body_def, mass, FLOAT), RANGE(0, HUGE_VALUE),
                              .flag = offsetof(flinch_body_def, has_mass), .help = "Kilograms"},
                             {.key = "capsule",
                              .kind = FIELD_OBJECT,
                              PARTS(capsule),
                              .flag = offsetof(flinch_body_def, has_capsule),
                              .help = "The body's shape, in the rest pose's model axes"},
                             {.key = "limit",
                              .kind = FIELD_OBJECT,
                              PARTS(limit),
                              .flag = offsetof(flinch_body_def, has_limit),
                              .help = "How far it may turn on its parent"},
                             {KEY(flinch_body_def, pin, CHOICE), .choice = pin_name,
                              .help = "Keeps it always animated, or always simulated"},
                             {KEY(flinch_body_def, removed, BOOL), .help = "Takes a derived body away"}};

static const field limb[] = {
    {KEY(flinch_limb_def, kind, CHOICE), .choice = limb_name, .required = true,
     .help = "What it is; \"none\" takes away the limbs that were found there"},
    {KEY(flinch_limb_def, end, STRING), .help = "Its last joint; left out, the end of its longest branch"}};

#define DENT(member, as) .key = #member, AT(flinch_region_def, dent.member, as)

static const field dent[] = {
    {DENT(composition, CHOICE), .choice = composition_name,
     .help = "Whether it acts on the skin as earlier regions left it, or as skinning did"},
    {DENT(enabled, BOOL), .help = "A disabled region accepts signals and moves nothing"},
    {DENT(spare_far_side, BOOL), .help = "A hit reaches no deeper than the part that it lands on is thick"},
    {DENT(order, INT), RANGE(INT32_MIN, INT32_MAX), .help = "Regions apply in ascending order"}};

static const field region[] = {
    {KEY(flinch_region_def, joints, LIST),
     ITEMS(flinch_region_def, joint_count, const char *, FLINCH_MAX_JOINTS), EACH(.kind = FIELD_STRING),
     .required = true, .help = "Joints or roles; the centre follows the first"},
    {KEY(flinch_region_def, focal_radius, FLOAT), RANGE(0, 1e6), .help = "A floor for the radius, in metres"},
    {.key = "dent",
     .kind = FIELD_OBJECT,
     PARTS(dent),
     .dent_settings = true,
     .help = "The shape of its dents"}};

static const field slot[] = {
    {KEY(flinch_slot_def, group, STRING), .help = "Montages of one group interrupt each other"},
    {KEY(flinch_slot_def, additive, BOOL), .help = "Adds how each clip differs from its first frame"},
    {KEY(flinch_slot_def, mask, MAP), ITEMS(flinch_slot_def, mask_count, flinch_mask_def, FLINCH_MAX_JOINTS),
     EACH(AT(flinch_mask_def, weight, FLOAT), RANGE(0, 1)),
     .help = "A weight for each joint or role and all below it; left out, the whole body"}};

#define SPAN RANGE(0, FLINCH_MAX_SPAN)

static const field segment[] = {
    {KEY(flinch_segment_def, clip, STRING), .required = true, .help = "The clip's name"},
    {KEY(flinch_segment_def, start, DOUBLE), SPAN, .help = "Seconds into the clip"},
    {KEY(flinch_segment_def, end, DOUBLE), SPAN, .unset_below = true, .help = "Left out, the clip's end"},
    {KEY(flinch_segment_def, rate, DOUBLE), RANGE(1 / FLINCH_MAX_RATE, FLINCH_MAX_RATE),
     .help = "The clip's speed"},
    {KEY(flinch_segment_def, loops, INT), RANGE(1, INT32_MAX), .help = "How many times it plays"},
    {KEY(flinch_segment_def, cut, BOOL), .help = "It starts with a cut: the seam into it is not smoothed"}};

static const field section[] = {
    {KEY(flinch_section_def, name, STRING), .required = true, .help = "Each different"},
    {KEY(flinch_section_def, start, DOUBLE), SPAN, .help = "Seconds into the montage; starts ascend from 0"},
    {KEY(flinch_section_def, next, STRING), .nullable = true, .flag = offsetof(flinch_section_def, ends),
     .help = "Left out, the following section; null ends the montage; its own name loops"}};

static const field notify[] = {
    {KEY(flinch_notify_def, name, STRING), .required = true, .help = "Several may share one"},
    {KEY(flinch_notify_def, time, DOUBLE), SPAN, .required = true, .help = "Seconds into the montage"},
    {KEY(flinch_notify_def, duration, DOUBLE), SPAN,
     .help = "Above 0 makes it a state, with a begin and an end"},
    {KEY(flinch_notify_def, branching, BOOL), .help = "Also calls back at its own time"}};

static const field warp[] = {
    {KEY(flinch_warp_def, name, STRING), .required = true, .help = "Of its target; several may share one"},
    {KEY(flinch_warp_def, start, DOUBLE), SPAN, .required = true, .help = "Seconds into the montage"},
    {KEY(flinch_warp_def, end, DOUBLE), SPAN, .required = true, .help = "When the root is at the target"},
    {KEY(flinch_warp_def, reaches, CHOICE), .choice = goal_name, .help = "What of the target it takes"}};

static const field curve_key[] = {{AT(flinch_curve_key, time, DOUBLE), SPAN},
                                  {AT(flinch_curve_key, value, FLOAT), RANGE(-1e30, 1e30)}};

#define MONTAGE(member, as) KEY(flinch_montage_def, member, as)
#define MONTAGE_ITEMS(count, type, most) ITEMS(flinch_montage_def, count, type, most)

static const field montage[] = {
    {MONTAGE(segments, LIST), MONTAGE_ITEMS(segment_count, flinch_segment_def, FLINCH_MAX_SEGMENTS),
     EACH(.kind = FIELD_OBJECT, PARTS(segment)), .start = start_segment, .required = true,
     .help = "Stretches of clips, laid end to end"},
    {MONTAGE(slot, STRING), .help = "Left out, \"default\""},
    {MONTAGE(rate_scale, DOUBLE), RANGE(-FLINCH_MAX_RATE, FLINCH_MAX_RATE),
     .help = "Multiplies the play rate; not 0"},
    {MONTAGE(blend_in, DOUBLE), SPAN, .help = "Real seconds, whatever the rate"},
    {MONTAGE(blend_in_curve, CHOICE), .choice = curve_name, .help = "The shape of the blend-in"},
    {MONTAGE(blend_out, DOUBLE), SPAN, .help = "Real seconds, whatever the rate"},
    {MONTAGE(blend_out_curve, CHOICE), .choice = curve_name,
     .help = "The shape of the blend-out and of a stop"},
    {MONTAGE(blend_out_trigger, DOUBLE), RANGE(-FLINCH_MAX_SPAN, FLINCH_MAX_SPAN),
     .help = "The blend-out starts this long before the playhead runs out; negative makes it end then"},
    {MONTAGE(seam_blend, DOUBLE), SPAN,
     .help = "Real seconds over which the pose is smoothed between segments, at links and at jumps; 0 cuts"},
    {MONTAGE(auto_blend_out, BOOL), .help = "False holds the last pose until a stop"},
    {MONTAGE(sections, LIST), MONTAGE_ITEMS(section_count, flinch_section_def, FLINCH_MAX_SECTIONS),
     EACH(.kind = FIELD_OBJECT, PARTS(section)), .help = "Left out, one over all"},
    {MONTAGE(notifies, LIST), MONTAGE_ITEMS(notify_count, flinch_notify_def, FLINCH_MAX_NOTIFIES),
     EACH(.kind = FIELD_OBJECT, PARTS(notify)), .help = "Events on the timeline"},
    {MONTAGE(curves, MAP), MONTAGE_ITEMS(curve_count, flinch_curve_def, FLINCH_MAX_CURVES),
     EACH(AT(flinch_curve_def, keys, LIST),
          ITEMS(flinch_curve_def, key_count, flinch_curve_key, FLINCH_MAX_CURVE_KEYS),
          EACH(.kind = FIELD_TUPLE, PARTS(curve_key))),
     .help = "Named numbers, each a list of [time, value]"},
    {MONTAGE(root_motion, BOOL), .help = "Takes the root's travel out of the pose and hands it to the game"},
    {MONTAGE(root_joint, STRING), .help = "A joint or role; left out, the highest that the clips move"},
    {MONTAGE(root_turns, BOOL), .help = "Whether root motion takes the root's yaw too"},
    {MONTAGE(warps, LIST), MONTAGE_ITEMS(warp_count, flinch_warp_def, FLINCH_MAX_WARPS),
     EACH(.kind = FIELD_OBJECT, PARTS(warp)),
     .help = "Windows, in order, in which root motion bends to a target"}};

#define CLIP(member, as) KEY(flinch_clip_settings, member, as)

static const field clip_notify[] = {
    {KEY(flinch_notify_def, name, STRING), .required = true, .help = "Several may share one"},
    {KEY(flinch_notify_def, time, DOUBLE), SPAN, .required = true, .help = "Seconds into the clip"}};

static const field clip[] = {
    {CLIP(notifies, LIST), ITEMS(flinch_clip_settings, notify_count, flinch_notify_def, FLINCH_MAX_NOTIFIES),
     EACH(.kind = FIELD_OBJECT, PARTS(clip_notify)), .help = "Events, such as footsteps"},
    {CLIP(root_motion, BOOL), .help = "Takes the root's travel out of the pose and hands it to the game"},
    {CLIP(root_joint, STRING), .help = "A joint or role; left out, the highest that the clip moves"},
    {CLIP(root_turns, BOOL), .help = "Whether root motion takes the root's yaw too"},
    {CLIP(gait, BOOL), .help = "Keeps in step with the other gaits that it follows or is mixed with"},
    {CLIP(stride_start, DOUBLE), SPAN, .unset_below = true,
     .help = "When a gait's left foot is farthest ahead; left out, read from the feet"},
    {CLIP(strides, INT), RANGE(0, 1000), .help = "How many strides a gait has; 0 reads that from the feet"}};

static const field reaction[] = {
    {KEY(flinch_reaction_def, kind, CHOICE), .choice = reaction_name, .required = true,
     .help = "What it is for"},
    {KEY(flinch_reaction_def, side, CHOICE), .choice = side_name, .help = "Where the blow comes from"},
    {KEY(flinch_reaction_def, height, CHOICE), .choice = height_name, .help = "Where the blow lands"},
    {KEY(flinch_reaction_def, facing, CHOICE), .choice = facing_name,
     .help = "How the body lies, for a get-up"},
    {KEY(flinch_reaction_def, montage, STRING), .required = true, .help = "The montage to play"}};

static const field clip_file[] = {
    {.key = "joints",
     AT(flinch_clip_file_def, pairs, MAP),
     ITEMS(flinch_clip_file_def, pair_count, flinch_joint_pair, FLINCH_MAX_JOINTS),
     EACH(AT(flinch_joint_pair, source, STRING), .nullable = true),
     .help = "For a joint or role of the model, the file's joint that it follows; null for none"}};

#define TUNING(member, as) .key = #member, AT(flinch_profile, tuning.member, as)

static const field profile[] = {
    {.key = "$schema", .kind = FIELD_IGNORED, .help = "For editors"},
    {.key = "version", .kind = FIELD_VERSION, RANGE(1, FLINCH_PROFILE_VERSION), .help = "Of the format"},
    {TUNING(mass, FLOAT), RANGE(0, HUGE_VALUE), .help = "Kilograms at scale 1; 0 takes the bodies' sum"},
    {TUNING(intensity, FLOAT), RANGE(0, HUGE_VALUE), .help = "Scales every dent"},
    {TUNING(stagger_speed, FLOAT), RANGE(TINY_VALUE, HUGE_VALUE),
     .help = "The impulse per kilogram that staggers"},
    {TUNING(knock_down_speed, FLOAT), RANGE(TINY_VALUE, HUGE_VALUE),
     .help = "The impulse per kilogram that knocks down; at least stagger_speed"},
    {TUNING(wear_off, FLOAT), RANGE(0, HUGE_VALUE),
     .help = "The time constant with which hits stop adding up"},
    {TUNING(flinch_weight, FLOAT), RANGE(0, 1), .help = "The computed flinch's share over a flinch montage"},
    {TUNING(stagger_weight, FLOAT), RANGE(0, 1), .help = "The same over a stagger montage"},
    {TUNING(fall_tension, FLOAT), RANGE(0, 2),
     .help = "How hard a living fall reaches and guards; 0 is limp"},
    {TUNING(settle_timeout, FLOAT), RANGE(TINY_VALUE, HUGE_VALUE),
     .help = "The longest wait for a body to settle"},
    {TUNING(get_up_fade, FLOAT), RANGE(TINY_VALUE, HUGE_VALUE),
     .help = "Seconds from the lying pose to the get-up"},
    {TUNING(lying_time, FLOAT), RANGE(0, 1e6),
     .help = "Seconds that a fallen body lies still before it rises"},
    {TUNING(get_up_rate, FLOAT), RANGE(0.25, 4), .help = "How fast it gets up"},
    {TUNING(quick_get_up, BOOL), .help = "A humanoid plays Flinch's quick get-ups in place of any others"},
    {TUNING(capsule_radius, FLOAT), RANGE(TINY_VALUE, 10),
     .help = "Of the standing capsule, times the height"},
    {TUNING(flinch_strength, FLOAT), RANGE(0, 3), .help = "Scales how far a blow throws what it strikes"},
    {TUNING(stagger_travel, FLOAT), RANGE(0.25, 2), .help = "More is slower to catch itself"},
    {TUNING(step_time, FLOAT), RANGE(0.7, 1.5), .help = "Scales how long a step takes"},
    {TUNING(arm_swing, FLOAT), RANGE(0, 2), .help = "Scales the arms' swing in a stagger"},
    {TUNING(sway, FLOAT), RANGE(0, 1),
     .help = "How far tails, ears, cloth and hair swing; at 0 they are rigid"},
    {TUNING(poise, FLOAT), RANGE(0, 100),
     .help = "After a stagger, light hits add up to no other for this many times its length"},
    {TUNING(wound_hold, FLOAT), RANGE(0, 100),
     .help = "Seconds that a hand stays on a wound; 0 switches that off"},
    {TUNING(fight_range, FLOAT), RANGE(0, 1),
     .help = "A knock-down is fought with steps up to this share over its speed"},
    {TUNING(busy_hand_l, BOOL),
     .help = "The left hand holds something: it does not swing, brace or go to a wound"},
    {TUNING(busy_hand_r, BOOL), .help = "The same for the right hand"},
    {TUNING(auto_get_up, BOOL), .help = "False: a knocked-down character waits to be told"},
    {KEY(flinch_profile, roles, MAP), ITEMS(flinch_profile, role_count, flinch_role_def, FLINCH_ROLE_COUNT),
     EACH(AT(flinch_role_def, joint, STRING), .nullable = true), .choice = role_name,
     .help = "The joint for each role; null says that none has it"},
    {KEY(flinch_profile, clip_files, MAP),
     ITEMS(flinch_profile, clip_file_count, flinch_clip_file_def, FLINCH_MAX_CLIP_FILES),
     EACH(.kind = FIELD_OBJECT, PARTS(clip_file)),
     .help = "Corrections to retargeting, by a file's name without its folder; \"*\" is any other file"},
    {KEY(flinch_profile, limbs, MAP), ITEMS(flinch_profile, limb_count, flinch_limb_def, FLINCH_MAX_JOINTS),
     EACH(.kind = FIELD_OBJECT, PARTS(limb)),
     .help = "By first joint; each takes the place of the derived ones that share a joint with it"},
    {KEY(flinch_profile, bodies, MAP), ITEMS(flinch_profile, body_count, flinch_body_def, FLINCH_MAX_JOINTS),
     EACH(.kind = FIELD_OBJECT, PARTS(body)), .start = start_body,
     .help = "By joint or role; what a body leaves out is derived"},
    {KEY(flinch_profile, regions, MAP),
     ITEMS(flinch_profile, region_count, flinch_region_def, FLINCH_MAX_REGIONS),
     EACH(.kind = FIELD_OBJECT, PARTS(region)), .start = start_region,
     .help = "By name; each replaces the derived ones on its joints"},
    {KEY(flinch_profile, slots, MAP), ITEMS(flinch_profile, slot_count, flinch_slot_def, FLINCH_MAX_SLOTS),
     EACH(.kind = FIELD_OBJECT, PARTS(slot)), .help = "By name; applied in order, after \"default\""},
    {KEY(flinch_profile, montages, MAP),
     ITEMS(flinch_profile, montage_count, flinch_montage_def, FLINCH_MAX_MONTAGES),
     EACH(.kind = FIELD_OBJECT, PARTS(montage)), .start = start_montage,
     .help = "By name; one with a derived montage's name replaces it"},
    {.key = "clips",
     AT(flinch_profile, clip_settings, MAP),
     ITEMS(flinch_profile, clip_settings_count, flinch_clip_settings, FLINCH_MAX_MONTAGES),
     EACH(.kind = FIELD_OBJECT, PARTS(clip)),
     .start = start_clip,
     .help = "By name; what a clip does as the base pose, or played by itself"},
    {KEY(flinch_profile, reactions, LIST),
     ITEMS(flinch_profile, reaction_count, flinch_reaction_def, FLINCH_MAX_REACTIONS),
     EACH(.kind = FIELD_OBJECT, PARTS(reaction)),
     .help = "Which montage answers which case; the first match wins"}};

const field *flinch_profile_fields(void) {
    static const field whole = {.kind = FIELD_OBJECT,
                                PARTS(profile),
                                .start = start_profile,
                                .help = "What a Flinch rig is told, in place of what it would derive"};
    return &whole;
}

int32_t flinch_field_parts(const field *whole, field parts[MAX_FIELDS]) {
    int32_t count = 0;
    for (const flinch_dent_setting *about; whole->dent_settings && (about = flinch_dent_setting_at(count));
         count++)
        parts[count] = (field){.key = about->key,
                               AT(flinch_region_def, dent, DENT),
                               .help = about->help,
                               RANGE(shortest_for_float(about->low, 1), shortest_for_float(about->high, 1)),
                               .limit = count};
    for (int32_t i = 0; i < whole->part_count; i++) {
        parts[count] = whole->parts[i];
        parts[count++].offset += whole->kind == FIELD_TUPLE ? whole->offset : 0;
    }
    return count;
}

void flinch_field_choices(const field *chosen, const char *names[MAX_FIELDS]) {
    int32_t count = 0;
    while ((names[count] = chosen->choice(count)))
        count++;
}

any_item flinch_field_blank(const field *list) {
    any_item item;
    memset(&item, 0, sizeof item);
    if (list->start)
        list->start(&item);
    return item;
}
