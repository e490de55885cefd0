/* A class of the add-on's, declared as tables. Each table ends with an entry that has no name. */
#ifndef FLINCH_GODOT_CLASS_H
#define FLINCH_GODOT_CLASS_H

#include "api.h"

#define GD_MAX_PARAMETERS 6

typedef struct gd_parameter {
    const char *name;
    gd_type type;
    const char *class_name; /* of an object or an array's items, or an enum's full name */
    bool optional;
    double initial; /* of a number or a bool; anything else starts empty */
} gd_parameter;

/* Each instance starts with this. */
typedef struct gd_instance {
    gd_object object;
    const struct gd_class *class;
    gd_variant *values; /* of the properties, in order */
} gd_instance;

typedef struct gd_method {
    const char *name;
    /* It gets every argument, each of its declared type. */
    gd_variant (*run)(void *self, const gd_variant *arguments);
    gd_parameter result, parameters[GD_MAX_PARAMETERS];
    uint32_t flags;
} gd_method;

typedef struct gd_property {
    gd_parameter value;
    uint32_t hint;
    const char *hint_text;
    const char *group; /* that starts here */
} gd_property;

typedef struct gd_signal {
    const char *name;
    gd_parameter parameters[GD_MAX_PARAMETERS];
} gd_signal;

typedef struct gd_constant {
    const char *name, *enum_name;
    int64_t value;
} gd_constant;

typedef struct gd_override {
    const char *name;
    void (*run)(void *self, void *result);
} gd_override;

typedef struct gd_class {
    const char *name, *parent;
    size_t size;
    const gd_property *properties;
    void (*changed)(void *self, int32_t property);
    /* The rest may be NULL. */
    const gd_method *methods;
    const gd_signal *signals;
    const gd_constant *constants;
    const gd_override *overrides;
    void (*notified)(void *self, int32_t notification);
    struct gd_accessor *accessors; /* while it is registered */
} gd_class;

void gd_class_register(gd_class *class);
void gd_class_unregister(gd_class *class);

#endif
