/* From a character's draft to its model, mending the draft on the way. */
#include "mend/mend.h"

bool flinch_io_read_anatomy(loader *load, const flinch_model *model, flinch_anatomy *anatomy,
                            int32_t *roles) {
    flinch_rig_def def = flinch_default_rig_def(model);
    def.profile = load->def->profile;
    def.allocator = load->def->allocator;
    /* What else is wrong with a model or its profile is for its rig to report. */
    flinch_status status = flinch_anatomy_find(&def, anatomy, roles, roles ? FLINCH_ROLE_COUNT : 0, NULL);
    return status != FLINCH_OUT_OF_MEMORY || out_of_memory(load);
}

static bool build_shape(loader *load, draft *file, owned_model *owned) {
    flinch_mesh_destroy((flinch_mesh *)owned->model.mesh);
    flinch_skeleton_destroy((flinch_skeleton *)owned->model.skeleton);
    owned->model = (flinch_model){0};
    return flinch_io_build_skeleton(load, file, owned) && flinch_io_build_mesh(load, file, owned);
}

static bool build_mended(loader *load, draft *file, owned_model *owned) {
    rehanging plan;
    return flinch_io_choose_joints(load, file) && flinch_io_rest_in_bind_pose(load, file) &&
           build_shape(load, file, owned) && flinch_io_start_rehanging(load, file, &plan) &&
           flinch_io_find_twins(load, file, &plan) &&
           (!owned->model.mesh ||
            flinch_io_find_seams(load, file, flinch_mesh_data(owned->model.mesh), &plan)) &&
           (!plan.changes || (flinch_io_rehang(load, file, &plan) && build_shape(load, file, owned)));
}

bool flinch_io_build_model(loader *load, draft *file, owned_model *owned) {
    const flinch_load_def *def = load->def;
    flinch_transform placement = transform_identity();
    placement.translation = def->offset;
    bool places = !def->as_saved && is_unmoved(&placement);
    if (!(def->as_saved ? build_shape(load, file, owned) : build_mended(load, file, owned)) ||
        (places && !flinch_io_find_placement(load, &owned->model, &placement)))
        return false;
    owned->placed = places && !is_unmoved(&placement);
    if (!is_unmoved(&placement) &&
        !(flinch_io_place_nodes(load, file, placement) && build_shape(load, file, owned)))
        return false;
    return flinch_io_build_looks(load, file, owned) && flinch_io_build_clips(load, file, owned) &&
           (!owned->placed || flinch_io_spare_standing_clips(load, file, owned));
}
