#include "cli/inspect.h"
#include "flinch/dent.h"
#include "flinch/montage.h"
#include "scene/values.h"

static const char *joint_name(const flinch_rig *rig, int32_t joint) {
    return joint == FLINCH_NONE ? NULL : flinch_skeleton_data(flinch_rig_data(rig)->skeleton)->names[joint];
}

static json_t *joints_json(const flinch_rig *rig) {
    const flinch_skeleton_def *skeleton = flinch_skeleton_data(flinch_rig_data(rig)->skeleton);
    json_t *list = json_array();
    for (int32_t i = 0; i < skeleton->joint_count; i++)
        json_array_append_new(list, json_pack("{ss ss?}", "name", skeleton->names[i], "parent",
                                              joint_name(rig, skeleton->parents[i])));
    return list;
}

static json_t *clips_json(const flinch_clip *const *clips, int32_t first, int32_t end) {
    json_t *list = json_array();
    for (int32_t i = first; i < end; i++)
        json_array_append_new(list, json_pack("{ss sf}", "name", flinch_clip_name(clips[i]), "duration",
                                              (double)flinch_clip_duration(clips[i])));
    return list;
}

static json_t *roles_json(const flinch_rig *rig, bool evidence) {
    json_t *roles = json_object();
    for (flinch_role role = 0; flinch_role_name(role); role++) {
        const flinch_role_info *found = flinch_rig_role(rig, role);
        if (found->joint != FLINCH_NONE)
            json_object_set_new(roles, flinch_role_name(role),
                                evidence
                                    ? json_pack("{ss sf}", "source", flinch_role_source_name(found->source),
                                                "confidence", (double)found->confidence)
                                    : json_string(joint_name(rig, found->joint)));
    }
    return roles;
}

static json_t *limbs_json(const flinch_rig *rig) {
    const int32_t *parents = flinch_skeleton_data(flinch_rig_data(rig)->skeleton)->parents;
    json_t *list = json_array();
    const flinch_limb_info *limb;
    for (int32_t i = 0; (limb = flinch_rig_limb(rig, i)); i++) {
        json_t *joints = json_array();
        for (int32_t j = limb->last; j >= limb->first; j = parents[j])
            json_array_insert_new(joints, 0, json_string(joint_name(rig, j)));
        json_array_append_new(
            list, json_pack("{ss ss so so}", "kind", flinch_limb_kind_name(limb->kind), "side",
                            limb_side_name(limb), "joints", joints, "sole",
                            limb->kind == FLINCH_LIMB_LEG ? vector_json(limb->sole) : json_null()));
    }
    return list;
}

static json_t *bodies_json(const flinch_rig *rig) {
    json_t *list = json_array();
    for (int32_t i = 0; i < flinch_rig_data(rig)->body_count; i++) {
        const flinch_physics_body *body = flinch_rig_body(rig, i);
        json_array_append_new(
            list,
            json_pack("{ss so so ss?}", "joint", joint_name(rig, flinch_rig_body_joint(rig, i)), "mass",
                      number_json((double)body->mass), "radius", number_json((double)body->radius), "parent",
                      body->parent == FLINCH_NONE
                          ? NULL
                          : joint_name(rig, flinch_rig_body_joint(rig, body->parent))));
    }
    return list;
}

static json_t *regions_json(const flinch_region_set *set) {
    json_t *list = json_array();
    for (int32_t i = 0; set && i < flinch_region_set_data(set)->region_count; i++) {
        const flinch_region_info *info = flinch_region_set_info(set, i);
        json_array_append_new(
            list, json_pack("{ss so so si so so sb}", "name", flinch_region_set_data(set)->regions[i].name,
                            "center", vector_json(info->center), "radius", number_json((double)info->radius),
                            "vertices", info->vertex_count, "edge_length",
                            number_json((double)info->edge_length), "wanted_edge_length",
                            number_json((double)info->wanted_edge_length), "coarse", info->coarse));
    }
    return list;
}

static json_t *montages_json(const flinch_montage_set *set) {
    json_t *list = json_array();
    for (int32_t i = 0; flinch_montage_data(set, i); i++)
        json_array_append_new(list, json_pack("{ss sf}", "name", flinch_montage_data(set, i)->name, "length",
                                              flinch_montage_length(set, i)));
    return list;
}

static json_t *clip_files_json(const flinch_model *model) {
    static const char *const fits[] = {"copied", "by_name", "by_role"};
    const flinch_skeleton_def *skeleton = flinch_skeleton_data(model->skeleton);
    json_t *list = json_array();
    for (int32_t i = 0; i < model->clip_source_count; i++) {
        const flinch_clip_source *source = &model->clip_sources[i];
        json_t *joints = json_object(), *clips = json_array();
        for (int32_t j = 0; j < skeleton->joint_count; j++)
            json_object_set_new(joints, skeleton->names[j], json_pack("s?", source->joints[j]));
        for (int32_t c = 0; c < source->clip_count; c++)
            json_array_append_new(clips, json_string(flinch_clip_name(model->clips[source->first_clip + c])));
        json_array_append_new(list, json_pack("{so? ss so so so}", "path", json_string(source->path), "fit",
                                              fits[source->fit], "scale", number_json((double)source->scale),
                                              "clips", clips, "joints", joints));
    }
    return list;
}

bool inspect_print_json(const rigged *loaded) {
    const flinch_rig *rig = loaded->rig;
    const flinch_rig_info *info = flinch_rig_data(rig);
    int32_t own_clips = loaded->file.model->clip_count;
    const flinch_mesh_def *mesh = info->mesh ? flinch_mesh_data(info->mesh) : &(flinch_mesh_def){0};
    json_t *facts = json_object();
    json_object_set_new(facts, "joints", joints_json(rig));
    json_object_set_new(facts, "clips", clips_json(info->clips, 0, own_clips));
    json_object_set_new(facts, "clip_files", clip_files_json(loaded->file.model));
    json_object_set_new(facts, "derived_clips", clips_json(info->clips, own_clips, info->clip_count));
    json_object_set_new(facts, "idle",
                        json_pack("s?", info->idle_clip == FLINCH_NONE
                                            ? NULL
                                            : flinch_clip_name(info->clips[info->idle_clip])));
    json_object_set_new(facts, "vertices", json_integer(mesh->vertex_count));
    json_object_set_new(facts, "triangles", json_integer(mesh->index_count / 3));
    json_object_set_new(facts, "height", number_json((double)info->mesh_height));
    json_object_set_new(facts, "body_height", number_json((double)info->height));
    json_object_set_new(facts, "likely_scale", number_json((double)info->likely_scale));
    json_object_set_new(facts, "mass", number_json((double)info->mass));
    json_object_set_new(facts, "forward", vector_json(info->forward));
    json_object_set_new(facts, "humanoid", json_boolean(info->humanoid));
    json_object_set_new(facts, "roles", roles_json(rig, false));
    json_object_set_new(facts, "role_evidence", roles_json(rig, true));
    json_object_set_new(facts, "limbs", limbs_json(rig));
    json_object_set_new(facts, "bodies", bodies_json(rig));
    json_object_set_new(facts, "regions", regions_json(flinch_rig_regions(rig)));
    json_object_set_new(facts, "montages", montages_json(flinch_rig_montages(rig)));
    return print_json_line(stdout, facts);
}
