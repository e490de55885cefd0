/* Loading Godot's functions, and calling its objects. */
#include "api.h"

#define MAX_CALL_ARGUMENTS 8

gd_interface gd;

#define LOAD_FUNCTION(name, type) found = (gd.name = (type)(void (*)(void))find(#name)) && found;

bool gd_load(GDExtensionInterfaceGetProcAddress find, GDExtensionClassLibraryPtr library) {
    bool found = true;
    GD_FUNCTIONS(LOAD_FUNCTION)
    gd.library = library;
    for (gd_type type = GD(BOOL); found && type <= GD(PACKED_VECTOR4_ARRAY); type++) {
        gd.wrap[type] = gd.get_variant_from_type_constructor(type);
        gd.unwrap[type] = gd.get_variant_to_type_constructor(type);
        gd.destroy[type] = gd.variant_get_ptr_destructor(type);
    }
    return found;
}

gd_object gd_singleton(const char *name) {
    return gd.global_get_singleton(gd_text(GD(STRING_NAME), name));
}

GDExtensionMethodBindPtr gd_bind(const char *class_name, const char *method, int64_t hash) {
    return gd.classdb_get_method_bind(gd_text(GD(STRING_NAME), class_name), gd_text(GD(STRING_NAME), method),
                                      hash);
}

GDExtensionPtrBuiltInMethod gd_builtin(gd_type type, const char *method, int64_t hash) {
    return gd.variant_get_ptr_builtin_method(type, gd_text(GD(STRING_NAME), method), hash);
}

bool gd_is(gd_object object, const char *class_name) {
    return object && Object_is_class(object, class_name);
}

uint64_t gd_id(gd_object object) {
    return object ? gd.object_get_instance_id(object) : 0;
}

gd_container *gd_descendants(gd_object node, const char *class_name) {
    return Node_find_children(node, "*", class_name, true, false);
}

void gd_call(gd_variant self, const char *method, const gd_variant *arguments, int32_t count) {
    assert(count <= MAX_CALL_ARGUMENTS);
    const void *pointers[MAX_CALL_ARGUMENTS];
    for (int32_t i = 0; i < count; i++)
        pointers[i] = &arguments[i];
    GDExtensionCallError error;
    gd.variant_call(&self, gd_text(GD(STRING_NAME), method), pointers, count, gd_cell(GD(NIL)), &error);
}

static void run_handler(void *handler, const GDExtensionConstVariantPtr *arguments, GDExtensionInt count,
                        GDExtensionVariantPtr result, GDExtensionCallError *error) {
    (void)result;
    gd_scope scope = gd_begin();
    ((const gd_handler *)handler)->run(count ? *(const gd_variant *)arguments[0] : GD_NULL);
    error->error = GDEXTENSION_CALL_OK;
    gd_end(scope);
}

gd_container *gd_callable(const gd_handler *handler) {
    GDExtensionCallableCustomInfo2 info = {
        .callable_userdata = (void *)handler, .token = gd.library, .call_func = run_handler};
    gd_container *callable = gd_cell(GD(CALLABLE));
    gd.callable_custom_create2(callable, &info);
    return callable;
}
