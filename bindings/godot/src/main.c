/* The library's entry point. */
#include "node/modifier.h"
#include "node/montage.h"

#ifdef _WIN32
#define EXPORTED __declspec(dllexport)
#else
#define EXPORTED __attribute__((visibility("default")))
#endif

extern const char embedded_flinch_modifier_help[], embedded_flinch_montage_help[];

static void initialize(void *find, GDExtensionInitializationLevel level) {
    gd_scope scope = gd_begin();
    if (level == GDEXTENSION_INITIALIZATION_SCENE) {
        gd_class_register(&montage_class);
        gd_class_register(&modifier_class);
    } else if (level == GDEXTENSION_INITIALIZATION_EDITOR) {
        void (*load_help)(const char *) = (void (*)(const char *))(
            *(GDExtensionInterfaceGetProcAddress *)find)("editor_help_load_xml_from_utf8_chars");
        load_help(embedded_flinch_montage_help);
        load_help(embedded_flinch_modifier_help);
    }
    gd_end(scope);
}

static void deinitialize(void *find, GDExtensionInitializationLevel level) {
    (void)find;
    gd_scope scope = gd_begin();
    if (level == GDEXTENSION_INITIALIZATION_SCENE) {
        stages_free();
        gd_class_unregister(&modifier_class);
        gd_class_unregister(&montage_class);
    }
    gd_end(scope);
}

EXPORTED GDExtensionBool flinch_godot_init(GDExtensionInterfaceGetProcAddress find,
                                           GDExtensionClassLibraryPtr library,
                                           GDExtensionInitialization *initialization);

GDExtensionBool flinch_godot_init(GDExtensionInterfaceGetProcAddress find, GDExtensionClassLibraryPtr library,
                                  GDExtensionInitialization *initialization) {
    static GDExtensionInterfaceGetProcAddress kept;
    kept = find;
    *initialization =
        (GDExtensionInitialization){GDEXTENSION_INITIALIZATION_SCENE, &kept, initialize, deinitialize};
    return gd_load(find, library);
}
