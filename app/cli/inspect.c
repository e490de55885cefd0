/* flinch inspect: what was loaded and derived. */
#include "cli/inspect.h"

#include "base/maths.h"
#include "flinch/dent.h"
#include "flinch/montage.h"

#include <errno.h>
#include <string.h>

#define PAGE_WIDTH 100

static void heading(const char *text) {
    printf("\n%s\n", text);
}

static void print_summary(const rigged *loaded) {
    const flinch_rig_info *info = flinch_rig_data(loaded->rig);
    const flinch_mesh_def *mesh = info->mesh ? flinch_mesh_data(info->mesh) : &(flinch_mesh_def){0};
    cli_say("%s: %s, %.2f m tall, %.1f kg, facing (%.2f, %.2f, %.2f)", loaded->name,
            info->humanoid ? "a humanoid" : "not a humanoid", (double)info->height, (double)info->mass,
            (double)info->forward.x, (double)info->forward.y, (double)info->forward.z);
    cli_say("%d joints, %d vertices, %d triangles, %d clips",
            flinch_skeleton_data(info->skeleton)->joint_count, mesh->vertex_count, mesh->index_count / 3,
            loaded->file.model->clip_count);
    if (info->height > 20)
        cli_say("That is very tall. If the file is in centimetres, give the character a \"scale\" of 0.01.");
}

static void print_roles(const flinch_rig *rig, const char *const *names) {
    static const char *const how[] = {[FLINCH_ROLE_SOURCE_NONE] = "not found",
                                      [FLINCH_ROLE_SOURCE_PROFILE] = "from the profile",
                                      [FLINCH_ROLE_SOURCE_MODEL] = "from the file",
                                      [FLINCH_ROLE_SOURCE_NAME] = "by its name",
                                      [FLINCH_ROLE_SOURCE_SHAPE] = "by the skeleton's shape: check it"};
    heading("Role             Joint                        Confidence");
    bool any = false;
    for (flinch_role role = 0; flinch_role_name(role); role++)
        any |= flinch_rig_role_joint(rig, role) != FLINCH_NONE;
    for (flinch_role role = 0; any && flinch_role_name(role); role++) {
        const flinch_role_info *found = flinch_rig_role(rig, role);
        cli_say("  %-14s %-28s %.2f  %s", flinch_role_name(role),
                found->joint == FLINCH_NONE ? "-" : names[found->joint], (double)found->confidence,
                how[found->source]);
    }
    if (!flinch_rig_data(rig)->humanoid)
        cli_say("  Flinch's own clips need a humanoid. If this is one, name its joints under \"roles\" in a "
                "profile.");
}

static void print_bodies(const flinch_rig *rig, const char *const *names) {
    heading("Body                               Mass    Radius    Length  Limit");
    for (int32_t i = 0; i < flinch_rig_data(rig)->body_count; i++) {
        const flinch_physics_body *body = flinch_rig_body(rig, i);
        const char *limit = body->parent == FLINCH_NONE              ? "none"
                            : body->limit.kind == FLINCH_LIMIT_HINGE ? "hinge"
                                                                     : "cone";
        cli_say("  %-28s %5.1f kg  %6.3f m  %6.3f m  %s", names[flinch_rig_body_joint(rig, i)],
                (double)body->mass, (double)body->radius, (double)v3_distance(body->from, body->to), limit);
    }
}

static void print_regions(const flinch_region_set *set) {
    heading("Region                   Radius  Vertices      Edges  Dents");
    bool coarse = false;
    for (int32_t i = 0; set && i < flinch_region_set_data(set)->region_count; i++) {
        const flinch_region_info *info = flinch_region_set_info(set, i);
        char verdict[64] = "will show";
        if (info->vertex_count == 0)
            (void)snprintf(verdict, sizeof verdict, "none: it has no skin");
        else if (info->coarse)
            (void)snprintf(verdict, sizeof verdict, "too coarse: needs edges under %.1f mm",
                           1e3 * (double)info->wanted_edge_length);
        cli_say("  %-20s %6.3f m  %8d  %6.1f mm  %s", flinch_region_set_data(set)->regions[i].name,
                (double)info->radius, info->vertex_count, 1e3 * (double)info->edge_length, verdict);
        coarse |= info->coarse;
    }
    if (!set)
        cli_say("  None: the model has no mesh.");
    if (coarse)
        cli_say(
            "  Subdivide a coarse region, widen its dent, or shade dents for each pixel: see docs/dents.md.");
}

static void print_reactions(const rigged *loaded) {
    static const char *const kinds[] = {"flinch", "stagger", "get-up"};
    static const char *const sides[] = {"", " from the front", " from behind", " from the left",
                                        " from the right"};
    static const char *const heights[] = {"", ", high", ", middle", ", low"};
    static const char *const facings[] = {"", ", face up", ", face down"};
    const flinch_profile *profile = flinch_rig_profile(loaded->rig);
    const flinch_montage_set *set = flinch_rig_montages(loaded->rig);
    heading("Reaction                           Montage                      Clip");
    for (const flinch_reaction_def *r = profile->reactions;
         r && r < profile->reactions + profile->reaction_count; r++) {
        char label[64];
        (void)snprintf(label, sizeof label, "%s%s%s%s", kinds[r->kind], sides[r->side], heights[r->height],
                       facings[r->facing]);
        const char *clip = flinch_montage_data(set, flinch_montage_find(set, r->montage))->segments[0].clip;
        bool own = flinch_rig_find_clip(loaded->rig, clip) < loaded->file.model->clip_count;
        cli_say("  %-32s %-28s %s", label, r->montage, own ? clip : "Flinch's own");
    }
    if (profile->reaction_count == 0)
        cli_say("  None: hits move the bodies and dent the skin, and a get-up blends back to standing.");
}

static void print_clips(const char *title, const flinch_rig_info *info, int32_t first, int32_t end) {
    char line[2 * PAGE_WIDTH] = "";
    if (first < end)
        heading(title);
    for (int32_t i = first; i < end; i++) {
        char item[PAGE_WIDTH];
        (void)snprintf(item, sizeof item, "%.60s (%.2f s%s)%s", flinch_clip_name(info->clips[i]),
                       (double)flinch_clip_duration(info->clips[i]), i == info->idle_clip ? ", the idle" : "",
                       i + 1 < end ? "," : "");
        if (strlen(line) + strlen(item) > PAGE_WIDTH) {
            cli_say(" %s", line);
            *line = 0;
        }
        (void)snprintf(line + strlen(line), sizeof line - strlen(line), " %s", item);
    }
    if (*line)
        cli_say(" %s", line);
}

static void print_joints(const flinch_skeleton_def *skeleton) {
    heading("Joint                                  Parent");
    for (int32_t i = 0; i < skeleton->joint_count; i++)
        cli_say("  %-36s %s", skeleton->names[i],
                skeleton->parents[i] == FLINCH_NONE ? "-" : skeleton->names[skeleton->parents[i]]);
}

static void print_all(const rigged *loaded, bool joints) {
    const flinch_rig_info *info = flinch_rig_data(loaded->rig);
    const flinch_skeleton_def *skeleton = flinch_skeleton_data(info->skeleton);
    print_summary(loaded);
    print_roles(loaded->rig, skeleton->names);
    print_bodies(loaded->rig, skeleton->names);
    print_regions(flinch_rig_regions(loaded->rig));
    print_reactions(loaded);
    print_clips("Clips", info, 0, loaded->file.model->clip_count);
    print_clips("Clips that Flinch made for it", info, loaded->file.model->clip_count, info->clip_count);
    if (joints)
        print_joints(skeleton);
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
    .details = "MODEL is a .glb, .gltf, .vrm or .fbx file. With none, the built-in mannequin is shown.",
    .options = {{"json", NULL, "print one JSON object"},
                {"joints", NULL, "also list every joint"},
                RIGGED_PROFILE_OPTION,
                RIGGED_CLIPS_OPTION},
    .run = inspect};
