#include "node/montage.h"

static const gd_property properties[] = {{.value = {"name", .type = GD(STRING_NAME)}},
                                         {{"animation", GD(OBJECT), .class_name = "Animation"},
                                          Global_PROPERTY_HINT_RESOURCE_TYPE,
                                          .hint_text = "Animation"},
                                         {{"blend_in", GD(FLOAT), .initial = 0.25},
                                          Global_PROPERTY_HINT_RANGE,
                                          .hint_text = "0,2,0.01,or_greater,suffix:s"},
                                         {{"blend_out", GD(FLOAT), .initial = 0.25},
                                          Global_PROPERTY_HINT_RANGE,
                                          .hint_text = "0,2,0.01,or_greater,suffix:s"},
                                         {.value = {"hold_last_pose", .type = GD(BOOL)}},
                                         {.value = {"from_bone", .type = GD(STRING_NAME)}},
                                         {.value = {"additive", .type = GD(BOOL)}},
                                         {.value = {"root_motion", .type = GD(BOOL)}},
                                         {.value = {"root_turns", GD(BOOL), .initial = true}},
                                         {.value = {0}}};

static void changed(void *self, int32_t property) {
    (void)property;
    Resource_emit_changed(((gd_instance *)self)->object);
}

gd_class montage_class = {"FlinchMontage", "Resource", sizeof(gd_instance), properties, .changed = changed};

montage_settings montage_read(gd_variant montage) {
    gd_object self = gd_as_object(montage);
    if (!gd_is(self, montage_class.name))
        return (montage_settings){.name = "", .from_bone = ""};
    return (montage_settings){.name = gd_as_text(Object_get(self, "name")),
                              .from_bone = gd_as_text(Object_get(self, "from_bone")),
                              .animation = gd_as_object(Object_get(self, "animation")),
                              .blend_in = gd_as_float(Object_get(self, "blend_in")),
                              .blend_out = gd_as_float(Object_get(self, "blend_out")),
                              .additive = gd_as_bool(Object_get(self, "additive")),
                              .hold_last_pose = gd_as_bool(Object_get(self, "hold_last_pose")),
                              .root_motion = gd_as_bool(Object_get(self, "root_motion")),
                              .root_turns = gd_as_bool(Object_get(self, "root_turns"))};
}
