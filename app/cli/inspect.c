/* flinch inspect: what was loaded and derived. */
#include "cli/inspect.h"

#include "base/maths.h"
#include "cli/table.h"
#include "flinch/dent.h"
#include "flinch/montage.h"

#include <errno.h>
#include <string.h>

#define TALLEST_IN_METRES 20
#define SHORTEST_IN_METRES 0.05f

typedef struct survey {
    const rigged *loaded;
    const flinch_rig *rig;
    const flinch_rig_info *info;
    const flinch_skeleton_def *skeleton;
    double scale; /* at which lengths and masses are shown */
} survey;

static const char *plural(int32_t count) {
    return count == 1 ? "" : "s";
}

/* A file in centimetres or millimetres would otherwise be shown as thousands of tonnes. */
static double likely_scale(const flinch_rig_info *info) {
    float height = info->height;
    if (info->humanoid)
        return (double)info->likely_scale;
    return height > 50 * TALLEST_IN_METRES ? 0.001
           : height > TALLEST_IN_METRES    ? 0.01
           : height < SHORTEST_IN_METRES   ? 100
                                           : 1;
}

static double metres(const survey *s, float length) {
    return (double)length * s->scale;
}

static double kilograms(const survey *s, float mass) {
    return (double)mass * s->scale * s->scale * s->scale;
}

static int degrees(float angle) {
    return (int)lroundf(angle / radians(1));
}

static void print_summary(const survey *s) {
    const flinch_rig_info *info = s->info;
    const flinch_mesh_def *mesh = info->mesh ? flinch_mesh_data(info->mesh) : &(flinch_mesh_def){0};
    static const char *const axes[] = {"-Z", "-X", "+Z", "+X", "-Z"};
    int heading = degrees(atan2f(info->forward.x, info->forward.z));
    char facing[32];
    if (heading % 90 == 0)
        (void)snprintf(facing, sizeof facing, "%s", axes[heading / 90 + 2]);
    else
        (void)snprintf(facing, sizeof facing, "%d degrees from +Z", heading);
    int32_t clips = s->loaded->file.model->clip_count;
    cli_say("%s: %s, %.2f m tall, %.1f kg, facing %s", s->loaded->name,
            info->humanoid ? "a humanoid" : "not a humanoid", metres(s, info->height),
            kilograms(s, info->mass), facing);
    cli_say("%d joint%s, %d vertices, %d triangles, %d clip%s", s->skeleton->joint_count,
            plural(s->skeleton->joint_count), mesh->vertex_count, mesh->index_count / 3, clips,
            plural(clips));
    const flinch_tuning *tuning = &flinch_rig_profile(s->rig)->tuning;
    float pace = info->pace * sqrtf((float)s->scale);
    cli_say("A hit of %.4g N s staggers it, and one of %.4g N s knocks it down",
            kilograms(s, info->mass * pace * tuning->stagger_speed),
            kilograms(s, info->mass * pace * tuning->knock_down_speed));
    if (s->scale != 1)
        cli_say("Shown at a scale of %g, since %.4g units is an unlikely height in metres", s->scale,
                (double)info->height);
}

static int32_t count_roles(const flinch_rig *rig, flinch_role_source source) {
    int32_t count = 0;
    for (flinch_role role = 0; flinch_role_name(role); role++)
        count += flinch_rig_role(rig, role)->source == source;
    return count;
}

static void print_roles(const survey *s) {
    static const char *const how[] = {[FLINCH_ROLE_SOURCE_NONE] = "not found",
                                      [FLINCH_ROLE_SOURCE_PROFILE] = "from the profile",
                                      [FLINCH_ROLE_SOURCE_MODEL] = "from the file",
                                      [FLINCH_ROLE_SOURCE_NAME] = "by its name",
                                      [FLINCH_ROLE_SOURCE_SHAPE] = "by the skeleton's shape"};
    if (count_roles(s->rig, FLINCH_ROLE_SOURCE_NONE) == FLINCH_ROLE_COUNT)
        return;
    table roles = table_start("Role|Joint|>Confidence|Found");
    for (flinch_role role = 0; flinch_role_name(role); role++) {
        const flinch_role_info *found = flinch_rig_role(s->rig, role);
        table_add(&roles, "%s", flinch_role_name(role));
        table_add(&roles, "%s", found->joint == FLINCH_NONE ? "-" : s->skeleton->names[found->joint]);
        table_add(&roles, "%.2f", (double)found->confidence);
        table_add(&roles, "%s", how[found->source]);
    }
    table_print(&roles);
}

static void print_limbs(const survey *s) {
    table limbs = table_start("Limb|Side|From|To");
    const flinch_limb_info *limb;
    for (int32_t i = 0; (limb = flinch_rig_limb(s->rig, i)); i++) {
        table_add(&limbs, "%s", flinch_limb_kind_name(limb->kind));
        table_add(&limbs, "%s", limb_side_name(limb));
        table_add(&limbs, "%s", s->skeleton->names[limb->first]);
        table_add(&limbs, "%s", s->skeleton->names[limb->last]);
    }
    table_print(&limbs);
}

static void print_bodies(const survey *s) {
    table bodies = table_start("Body|>Mass|>Radius|>Length|Limit, in degrees");
    for (int32_t i = 0; i < s->info->body_count; i++) {
        const flinch_physics_body *body = flinch_rig_body(s->rig, i);
        const flinch_limit *limit = &body->limit;
        table_add(&bodies, "%s", s->skeleton->names[flinch_rig_body_joint(s->rig, i)]);
        table_add(&bodies, "%.1f kg", kilograms(s, body->mass));
        table_add(&bodies, "%.3f m", metres(s, body->radius));
        table_add(&bodies, "%.3f m", metres(s, v3_distance(body->from, body->to)));
        if (body->parent == FLINCH_NONE)
            table_add(&bodies, "none: it is the root");
        else if (limit->kind == FLINCH_LIMIT_HINGE)
            table_add(&bodies, "hinge, %d to %d", degrees(limit->min), degrees(limit->max));
        else
            table_add(&bodies, "cone, %d by %d, twist %d to %d", degrees(limit->swing_y),
                      degrees(limit->swing_z), degrees(limit->min), degrees(limit->max));
    }
    table_print(&bodies);
}

/* Returns how many are too coarse. */
static int32_t print_regions(const survey *s) {
    const flinch_region_set *set = flinch_rig_regions(s->rig);
    table regions = table_start("Region|>Radius|>Vertices|>Edges|Dents");
    int32_t coarse = 0;
    for (int32_t i = 0; set && i < flinch_region_set_data(set)->region_count; i++) {
        const flinch_region_info *info = flinch_region_set_info(set, i);
        table_add(&regions, "%s", flinch_region_set_data(set)->regions[i].name);
        table_add(&regions, "%.3f m", metres(s, info->radius));
        table_add(&regions, "%d", info->vertex_count);
        table_add(&regions, "%.0f mm", 1e3 * metres(s, info->edge_length));
        if (info->vertex_count > 0 && info->coarse)
            table_add(&regions, "too coarse: needs edges under %.0f mm",
                      1e3 * metres(s, info->wanted_edge_length));
        else
            table_add(&regions, "%s", info->vertex_count > 0 ? "will show" : "none: it has no skin");
        coarse += info->vertex_count > 0 && info->coarse;
    }
    table_print(&regions);
    return coarse;
}

static void add_reaction(const survey *s, table *reactions, const flinch_reaction_def *r) {
    static const char *const kinds[] = {"flinch", "stagger", "get-up"};
    static const char *const sides[] = {"", " from the front", " from behind", " from the left",
                                        " from the right"};
    static const char *const heights[] = {"", ", high", ", middle", ", low"};
    static const char *const facings[] = {"", ", face up", ", face down"};
    const flinch_montage_set *set = flinch_rig_montages(s->rig);
    int32_t montage = flinch_montage_find(set, r->montage);
    const char *clip = flinch_montage_data(set, montage)->segments[0].clip;
    table_add(reactions, "%s%s%s%s", kinds[r->kind], sides[r->side], heights[r->height], facings[r->facing]);
    table_add(reactions, "%s", r->montage);
    table_add(reactions, "%.2f s", flinch_montage_length(set, montage));
    table_add(reactions, "%s",
              flinch_rig_find_clip(s->rig, clip) < s->loaded->file.model->clip_count ? clip : "Flinch's own");
}

static void print_reactions(const survey *s) {
    const flinch_profile *profile = flinch_rig_profile(s->rig);
    table reactions = table_start("Reaction|Montage|>Length|Clip");
    for (flinch_reaction_kind kind = 0; kind <= FLINCH_REACTION_GET_UP; kind++)
        for (int32_t i = 0; i < profile->reaction_count; i++)
            if (profile->reactions[i].kind == kind)
                add_reaction(s, &reactions, &profile->reactions[i]);
    table_print(&reactions);
    cli_say("Any other flinch or stagger is computed from the blow");
}

static bool is_reaction(const flinch_profile *profile, const char *montage) {
    for (int32_t i = 0; i < profile->reaction_count; i++)
        if (strcmp(profile->reactions[i].montage, montage) == 0)
            return true;
    return false;
}

static void print_other_montages(const survey *s) {
    const flinch_montage_set *set = flinch_rig_montages(s->rig);
    table montages = table_start("Montage|>Length|>Sections|>Notifies");
    const flinch_montage_def *def;
    for (int32_t i = 0; (def = flinch_montage_data(set, i)); i++) {
        if (is_reaction(flinch_rig_profile(s->rig), def->name))
            continue;
        table_add(&montages, "%s", def->name);
        table_add(&montages, "%.2f s", flinch_montage_length(set, i));
        table_add(&montages, "%d", def->section_count);
        table_add(&montages, "%d", def->notify_count);
    }
    table_print(&montages);
}

static bool serves_montage(const flinch_montage_set *set, const char *clip) {
    for (int32_t i = 0; flinch_montage_data(set, i); i++)
        if (strcmp(flinch_montage_data(set, i)->segments[0].clip, clip) == 0)
            return true;
    return false;
}

/* Those of Flinch's own that are reactions have been listed as such. */
static void print_clips(const survey *s) {
    table clips = table_start("Clip|>Length|");
    for (int32_t i = 0; i < s->info->clip_count; i++) {
        const char *name = flinch_clip_name(s->info->clips[i]);
        bool made = i >= s->loaded->file.model->clip_count, idle = i == s->info->idle_clip;
        if (made && !idle && serves_montage(flinch_rig_montages(s->rig), name))
            continue;
        table_add(&clips, "%s", name);
        table_add(&clips, "%.2f s", (double)flinch_clip_duration(s->info->clips[i]));
        table_add(&clips, "%s%s%s", idle ? "the idle" : "", idle && made ? ", " : "",
                  made ? "Flinch's own" : "");
    }
    table_print(&clips);
}

static const char *role_of(const flinch_rig *rig, int32_t joint) {
    for (flinch_role role = 0; flinch_role_name(role); role++)
        if (flinch_rig_role_joint(rig, role) == joint)
            return flinch_role_name(role);
    return "";
}

/* Joints that follow a namesake, or that have no role and follow nothing, are only counted. */
static void print_clip_source(const survey *s, const flinch_clip_source *source) {
    static const char *const fits[] = {"made for this rig", "converted joint by joint, by name",
                                       "retargeted from another humanoid"};
    int32_t followed = 0;
    for (int32_t j = 0; j < s->skeleton->joint_count; j++)
        followed += source->joints[j] != NULL;
    printf("\n");
    cli_say("%s: %d clip%s, %s", source->path, source->clip_count, plural(source->clip_count),
            fits[source->fit]);
    cli_say("%d of %d joints follow one of the file's, and travel is scaled by %.3g", followed,
            s->skeleton->joint_count, (double)source->scale);
    table pairs = table_start("Joint|Role|Follows");
    for (int32_t j = 0; j < s->skeleton->joint_count; j++) {
        const char *name = s->skeleton->names[j], *role = role_of(s->rig, j), *follows = source->joints[j];
        if (follows ? source->fit != FLINCH_FIT_BY_ROLE && strcmp(follows, name) == 0 : !*role)
            continue;
        table_add(&pairs, "%s", name);
        table_add(&pairs, "%s", role);
        table_add(&pairs, "%s", follows ? follows : "-");
    }
    table_print(&pairs);
}

static void print_joints(const flinch_skeleton_def *skeleton) {
    table joints = table_start("Joint|Parent");
    for (int32_t i = 0; i < skeleton->joint_count; i++) {
        table_add(&joints, "%s", skeleton->names[i]);
        table_add(&joints, "%s",
                  skeleton->parents[i] == FLINCH_NONE ? "-" : skeleton->names[skeleton->parents[i]]);
    }
    table_print(&joints);
}

static void print_advice(const survey *s, int32_t coarse) {
    int32_t guessed = count_roles(s->rig, FLINCH_ROLE_SOURCE_SHAPE);
    table advice = table_start("To check");
    if (s->scale != 1 && s->info->humanoid)
        table_add(&advice, "A scene scales it by %g unless told otherwise. A game must give it that scale.",
                  s->scale);
    else if (s->scale != 1)
        table_add(&advice, "A model keeps its own unit. In a scene, give this one \"scale\": %g.", s->scale);
    if (!s->info->humanoid)
        table_add(&advice, "It reacts as a creature. If it is a humanoid, name its \"roles\" in a profile.");
    else if (guessed > 0)
        table_add(
            &advice,
            "%d role%s guessed from the skeleton's shape. Set any that is wrong in a profile's \"roles\".",
            guessed, guessed == 1 ? " was" : "s were");
    if (!s->info->mesh)
        table_add(&advice, "It has no skinned mesh, so it takes no dents.");
    if (coarse > 0)
        table_add(
            &advice,
            "%d region%s too coarse for dents: subdivide, widen the dent or shade by pixel (docs/dents.md).",
            coarse, coarse == 1 ? " is" : "s are");
    table_print(&advice);
}

static void print_all(const rigged *loaded, bool joints) {
    const flinch_rig_info *info = flinch_rig_data(loaded->rig);
    survey s = {loaded, loaded->rig, info, flinch_skeleton_data(info->skeleton), likely_scale(info)};
    print_summary(&s);
    if (joints)
        print_joints(s.skeleton);
    print_roles(&s);
    print_limbs(&s);
    print_bodies(&s);
    int32_t coarse = print_regions(&s);
    print_reactions(&s);
    print_other_montages(&s);
    print_clips(&s);
    for (int32_t i = 0; i < loaded->file.model->clip_source_count; i++)
        print_clip_source(&s, &loaded->file.model->clip_sources[i]);
    print_advice(&s, coarse);
}

static int inspect(const cli_arguments *arguments) {
    flinch_error error;
    rigged loaded;
    flinch_status status = rigged_load(arguments, &loaded, &error);
    if (status == FLINCH_OK && !cli_value(arguments, "json"))
        print_all(&loaded, cli_value(arguments, "joints"));
    else if (status == FLINCH_OK && !inspect_print_json(&loaded))
        status = FAIL(&error, FLINCH_CANNOT_WRITE, "cannot write the output: %s", strerror(errno));
    rigged_free(&loaded);
    return status == FLINCH_OK ? CLI_DONE : cli_bad_input(&error);
}

const cli_command inspect_command = {
    .name = "inspect",
    .operand = "[MODEL]",
    .summary = "Show what was loaded and derived",
    .details = "MODEL is a .glb, .gltf, .vrm, .fbx or .bvh file. With none, the built-in mannequin is shown.",
    .options = {{"json", NULL, "print one JSON object"},
                {"joints", NULL, "also list every joint"},
                RIGGED_PROFILE_OPTION,
                RIGGED_CLIPS_OPTION,
                CLI_ASSET_FOLDER_OPTION},
    .run = inspect};
