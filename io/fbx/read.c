/* An FBX file to a draft. Textures are looked for here, since the importer opens no files. */
#include "fbx/fbx.h"

/* Embedded, else where the file says, else beside it: the path is usually one on the artist's machine. */
static bytes find_texture(loader *load, const fbx_material *material) {
    const char *path = material->texture;
    bytes content = material->embedded;
    if (content.size > 0 || !*path)
        return content;
    bool leaves_folder = path[0] == '/' || path[0] == '\\' || strstr(path, "..");
    if (flinch_io_read_relative(load, path, &content))
        return content;
    if (leaves_folder && load->error.status == FLINCH_BAD_FILE)
        load->error.status = FLINCH_OK;
    forgive_missing_file(load);
    if (!failed(load) && !flinch_io_read_relative(load, last_name(path), &content))
        forgive_missing_file(load);
    return content;
}

static bool apply_materials(loader *load, const fbx_import *import) {
    draft *file = import->file;
    int32_t *images = TAKE(load, int32_t, import->material_count);
    file->images = TAKE(load, bytes, import->material_count);
    for (int32_t i = 0; i < import->material_count && !failed(load); i++) {
        bytes image = find_texture(load, &import->materials[i]);
        images[i] = is_png_or_jpeg(image) ? file->image_count++ : FLINCH_NONE;
        if (images[i] != FLINCH_NONE)
            file->images[images[i]] = image;
    }
    for (int32_t i = 0; i < file->part_count && !failed(load); i++) {
        draft_part *part = &file->parts[i];
        const float *color = import->materials[part->image].color;
        part->image = images[part->image];
        for (int k = 0; k < 4; k++) /* in FBX a texture replaces the colour */
            part->color[k] = k < 3 && part->image == FLINCH_NONE ? clamp_f(color[k], 0, 1) : 1;
    }
    return !failed(load);
}

bool flinch_io_read_fbx(loader *load, bytes content, bool clips_only, draft *file) {
    fbx_import import = {.file = file};
    return flinch_fbx_check_outline(load, content) &&
           flinch_fbx_run_importer(load, content, clips_only, &import) && flinch_io_order_nodes(load, file) &&
           apply_materials(load, &import);
}
