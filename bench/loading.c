#include "loading.h"

#include "base/error.h"
#include "flinch/bake.h"
#include "flinch/cook.h"

static flinch_status read_source(loading *made, const char *path) {
    FILE *stream = fopen(path, "rb");
    long size = stream && fseek(stream, 0, SEEK_END) == 0 ? ftell(stream) : -1;
    void *bytes =
        size > 0 && fseek(stream, 0, SEEK_SET) == 0 ? arena_new(&made->memory, 1, (size_t)size) : NULL;
    bool whole = bytes && fread(bytes, 1, (size_t)size, stream) == (size_t)size;
    if (stream)
        (void)fclose(stream);
    made->source.file.bytes = bytes;
    made->source.file.size = (size_t)size;
    return whole ? FLINCH_OK : FAIL(made->error, FLINCH_CANNOT_READ, "it cannot be read a second time");
}

static flinch_status export_source(loading *made, const flinch_model *model) {
    flinch_bake_def def = flinch_default_bake_def(model);
    flinch_bake *bake;
    TRY(flinch_bake_create(&def, &bake, made->error));
    flinch_file *file = &made->source.file;
    flinch_status status = flinch_bake_glb(bake, &file->bytes, &file->size, made->error);
    file->bytes = status == FLINCH_OK ? arena_copy(&made->memory, file->bytes, 1, file->size) : NULL;
    flinch_bake_destroy(bake);
    return made->memory.failed ? FLINCH_OUT_OF_MEMORY : status;
}

static bool keep_cooked(void *user, const void *bytes, size_t size) {
    loading *made = user;
    made->cooked = (flinch_file){.bytes = arena_copy(&made->memory, bytes, 1, size), .size = size};
    return made->cooked.bytes != NULL;
}

flinch_status loading_create(const flinch_model *model, const char *path, const char *asset_folder,
                             loading *made, flinch_error *error) {
    *made = (loading){.source = flinch_default_load_def(path), .error = error};
    made->source.folder = asset_folder;
    TRY(path ? read_source(made, path) : export_source(made, model));
    flinch_rig_def def = flinch_default_rig_def(model);
    return flinch_cook(&def, keep_cooked, made, error);
}

void loading_free(loading *made) {
    arena_free(made->memory);
}

static flinch_status rig_and_free(const flinch_model *model, flinch_error *error) {
    flinch_rig_def def = flinch_default_rig_def(model);
    flinch_rig *rig;
    TRY(flinch_rig_create(&def, &rig, error));
    bench_consume(flinch_rig_data(rig)->height);
    return flinch_rig_destroy(rig);
}

static flinch_status import(void *context) {
    loading *made = context;
    flinch_model *model;
    TRY(flinch_model_load(&made->source, &model, made->error));
    flinch_status status = rig_and_free(model, made->error);
    flinch_model_destroy(model);
    return status;
}

static flinch_status load_cooked(void *context) {
    loading *made = context;
    flinch_cooked_def def = flinch_default_cooked_def(made->cooked.bytes, made->cooked.size);
    flinch_model *model;
    TRY(flinch_cooked_load(&def, &model, made->error));
    flinch_status status = rig_and_free(model, made->error);
    flinch_cooked_destroy(model);
    return status;
}

workload import_workload(loading *made) {
    return (workload){.context = made, .run = import, .warm_ups = 1, .runs = 2, .units = 1};
}

workload cooked_workload(loading *made) {
    return (workload){.context = made, .run = load_cooked, .warm_ups = 1, .runs = 2, .units = 1};
}
