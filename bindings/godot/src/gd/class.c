/* Registering classes, and taking Godot's calls to them. */
#include "gd/class.h"

#include <stdlib.h>
#include <string.h>

/* Godot wants a method to set each property and one to get it. */
typedef struct gd_accessor {
    gd_method method; /* first, so that the two share an address; it has no `run` */
    int32_t property;
} gd_accessor;

static void *name_of(const char *text) {
    return gd_text(GD(STRING_NAME), text ? text : "");
}

static int32_t count_parameters(const gd_parameter *parameters) {
    int32_t count = 0;
    while (count < GD_MAX_PARAMETERS && parameters[count].name)
        count++;
    return count;
}

static int32_t count_properties(const gd_class *class) {
    int32_t count = 0;
    while (class->properties[count].value.name)
        count++;
    return count;
}

static gd_variant initial_value(const gd_parameter *parameter) {
    gd_variant number = gd_float(parameter->initial);
    if (parameter->type == GD(OBJECT))
        return GD_NULL;
    if (parameter->type != GD(ARRAY))
        return gd_construct(parameter->type, &number, parameter->type <= GD(FLOAT));
    gd_variant typed[] = {gd_construct(GD(ARRAY), NULL, 0), gd_int(GD(OBJECT)),
                          gd_name(parameter->class_name), GD_NULL};
    return gd_construct(GD(ARRAY), typed, COUNT_OF(typed));
}

/* ---- Calls ---- */

static gd_variant run(const gd_method *method, gd_instance *self, const gd_variant *arguments) {
    if (method->run)
        return method->run(self, arguments);
    int32_t property = ((const gd_accessor *)method)->property;
    if (method->result.type != GD(NIL))
        return self->values[property];
    gd_keep(&self->values[property], arguments[0]);
    self->class->changed(self, property);
    return GD_NULL;
}

static bool convert(const gd_parameter *parameter, gd_variant given, gd_variant *converted) {
    gd_type type = gd_type_of(given);
    if (!gd.variant_can_convert_strict(type, parameter->type))
        return false;
    if (parameter->type == GD(OBJECT)) {
        gd_object object = gd_as_object(given);
        *converted = gd_from_object(object);
        return !object || gd_is(object, parameter->class_name);
    }
    *converted = type == parameter->type ? given : gd_construct(parameter->type, &given, 1);
    return true;
}

static GDExtensionCallError gather(const gd_method *method, const GDExtensionConstVariantPtr *given,
                                   int32_t given_count, gd_variant *arguments) {
    int32_t count = count_parameters(method->parameters);
    if (given_count > count)
        return (GDExtensionCallError){GDEXTENSION_CALL_ERROR_TOO_MANY_ARGUMENTS, 0, count};
    for (int32_t i = 0; i < count; i++) {
        const gd_parameter *parameter = &method->parameters[i];
        if (i >= given_count && !parameter->optional)
            return (GDExtensionCallError){GDEXTENSION_CALL_ERROR_TOO_FEW_ARGUMENTS, 0, i + 1};
        if (i >= given_count)
            arguments[i] = initial_value(parameter);
        else if (!convert(parameter, *(const gd_variant *)given[i], &arguments[i]))
            return (GDExtensionCallError){GDEXTENSION_CALL_ERROR_INVALID_ARGUMENT, i,
                                          (int32_t)parameter->type};
    }
    return (GDExtensionCallError){GDEXTENSION_CALL_OK, 0, 0};
}

static void call_with_variants(void *method, void *self, const GDExtensionConstVariantPtr *given,
                               GDExtensionInt count, GDExtensionVariantPtr result,
                               GDExtensionCallError *error) {
    gd_scope scope = gd_begin();
    gd_variant arguments[GD_MAX_PARAMETERS] = {0};
    *error = gather(method, given, (int32_t)count, arguments);
    if (error->error == GDEXTENSION_CALL_OK)
        gd_keep(result, run(method, self, arguments));
    gd_end(scope);
}

static void call_with_pointers(void *data, void *self, const GDExtensionConstTypePtr *given,
                               GDExtensionTypePtr result) {
    const gd_method *method = data;
    gd_scope scope = gd_begin();
    gd_variant arguments[GD_MAX_PARAMETERS] = {0};
    for (int32_t i = 0; i < count_parameters(method->parameters); i++)
        arguments[i] = given[i] ? gd_wrap(method->parameters[i].type, given[i]) : GD_NULL;
    gd_variant value = run(method, self, arguments);
    gd_type type = method->result.type;
    if (type == GD(OBJECT)) /* only resources are returned */
        gd.ref_set_object(result, gd_as_object(value));
    else if (type != GD(NIL)) {
        if (gd.destroy[type])
            gd.destroy[type](result);
        gd.unwrap[type](result, &value);
    }
    gd_end(scope);
}

/* ---- Instances ---- */

static gd_object create_instance(void *data, GDExtensionBool notify) {
    const gd_class *class = data;
    gd_scope scope = gd_begin();
    gd_instance *self = gd_allocate(1, class->size);
    int32_t count = count_properties(class);
    *self = (gd_instance){gd.classdb_construct_object2(name_of(class->parent)), class,
                          gd_allocate((size_t)count, sizeof(gd_variant))};
    for (int32_t i = 0; i < count; i++)
        gd_keep(&self->values[i], initial_value(&class->properties[i].value));
    gd.object_set_instance(self->object, name_of(class->name), self);
    if (notify)
        Object_notification(self->object, Object_NOTIFICATION_POSTINITIALIZE, false);
    gd_end(scope);
    return self->object;
}

static void free_instance(void *class, void *instance) {
    gd_instance *self = instance;
    for (int32_t i = count_properties(class) - 1; i >= 0; i--)
        gd_keep(&self->values[i], GD_NULL);
    free(self->values);
    free(self);
}

static void notify_instance(void *self, int32_t notification, GDExtensionBool reversed) {
    (void)reversed;
    gd_scope scope = gd_begin();
    ((gd_instance *)self)->class->notified(self, notification);
    gd_end(scope);
}

static void *find_override(void *class, GDExtensionConstStringNamePtr name, uint32_t hash) {
    (void)hash;
    gd_scope scope = gd_begin();
    const char *wanted = gd_utf8(GD(STRING_NAME), name);
    const gd_override *found = ((const gd_class *)class)->overrides;
    while (found && found->name && strcmp(found->name, wanted) != 0)
        found++;
    gd_end(scope);
    return found && found->name ? (void *)found : NULL;
}

static void call_override(void *self, GDExtensionConstStringNamePtr name, void *override,
                          const GDExtensionConstTypePtr *arguments, GDExtensionTypePtr result) {
    (void)name;
    (void)arguments;
    gd_scope scope = gd_begin();
    ((const gd_override *) override)->run(self, result);
    gd_end(scope);
}

/* ---- Registering ---- */

static GDExtensionPropertyInfo describe(const gd_parameter *parameter) {
    bool is_enum = parameter->type == GD(INT) && parameter->class_name,
         is_array = parameter->type == GD(ARRAY);
    return (GDExtensionPropertyInfo){
        .type = parameter->type,
        .name = name_of(parameter->name),
        .class_name = name_of(is_array ? NULL : parameter->class_name),
        .hint = is_array ? Global_PROPERTY_HINT_ARRAY_TYPE : Global_PROPERTY_HINT_NONE,
        .hint_string = gd_text(GD(STRING), is_array ? parameter->class_name : ""),
        .usage = Global_PROPERTY_USAGE_DEFAULT | (is_enum ? Global_PROPERTY_USAGE_CLASS_IS_ENUM : 0)};
}

static GDExtensionPropertyInfo *describe_all(const gd_parameter *parameters) {
    GDExtensionPropertyInfo *infos = GD_SCRATCH(GDExtensionPropertyInfo, GD_MAX_PARAMETERS);
    for (int32_t i = 0; i < count_parameters(parameters); i++)
        infos[i] = describe(&parameters[i]);
    return infos;
}

static void register_method(const gd_class *class, const gd_method *method) {
    GDExtensionPropertyInfo result = describe(&method->result);
    GDExtensionClassMethodArgumentMetadata metadata[GD_MAX_PARAMETERS] = {0};
    gd_variant initials[GD_MAX_PARAMETERS];
    GDExtensionVariantPtr defaults[GD_MAX_PARAMETERS];
    GDExtensionClassMethodInfo info = {.name = name_of(method->name),
                                       .method_userdata = (void *)method,
                                       .call_func = call_with_variants,
                                       .ptrcall_func = call_with_pointers,
                                       .method_flags = GDEXTENSION_METHOD_FLAGS_DEFAULT | method->flags,
                                       .has_return_value = method->result.type != GD(NIL),
                                       .return_value_info = &result,
                                       .argument_count = (uint32_t)count_parameters(method->parameters),
                                       .arguments_info = describe_all(method->parameters),
                                       .arguments_metadata = metadata,
                                       .default_arguments = defaults};
    for (uint32_t i = 0; i < info.argument_count; i++)
        if (method->parameters[i].optional) {
            initials[i] = initial_value(&method->parameters[i]);
            defaults[info.default_argument_count++] = &initials[i];
        }
    gd.classdb_register_extension_class_method(gd.library, name_of(class->name), &info);
}

static void register_property(const gd_class *class, int32_t index) {
    const gd_property *property = &class->properties[index];
    const char *set = gd_format("set_%s", property->value.name),
               *get = gd_format("get_%s", property->value.name);
    gd_accessor *pair = &class->accessors[2 * index];
    pair[0] = (gd_accessor){{.name = set, .parameters = {property->value}}, index};
    pair[1] = (gd_accessor){{.name = get, .result = property->value, .flags = GDEXTENSION_METHOD_FLAG_CONST},
                            index};
    for (int i = 0; i < 2; i++) {
        register_method(class, &pair[i].method);
        pair[i].method.name = NULL; /* it was temporary */
    }
    if (property->group)
        gd.classdb_register_extension_class_property_group(
            gd.library, name_of(class->name), gd_text(GD(STRING), property->group), gd_text(GD(STRING), ""));
    GDExtensionPropertyInfo info = describe(&property->value);
    if (property->hint) {
        info.hint = property->hint;
        info.hint_string = gd_text(GD(STRING), property->hint_text ? property->hint_text : "");
    }
    gd.classdb_register_extension_class_property(gd.library, name_of(class->name), &info, name_of(set),
                                                 name_of(get));
}

void gd_class_register(gd_class *class) {
    GDExtensionClassCreationInfo4 info = {.is_exposed = true,
                                          .notification_func = class->notified ? notify_instance : NULL,
                                          .create_instance_func = create_instance,
                                          .free_instance_func = free_instance,
                                          .get_virtual_call_data_func = find_override,
                                          .call_virtual_with_data_func = call_override,
                                          .class_userdata = class};
    void *name = name_of(class->name);
    gd.classdb_register_extension_class4(gd.library, name, name_of(class->parent), &info);
    for (const gd_constant *constant = class->constants; constant && constant->name; constant++)
        gd.classdb_register_extension_class_integer_constant(gd.library, name, name_of(constant->enum_name),
                                                             name_of(constant->name), constant->value, false);
    for (const gd_method *method = class->methods; method && method->name; method++)
        register_method(class, method);
    for (const gd_signal *signal = class->signals; signal && signal->name; signal++)
        gd.classdb_register_extension_class_signal(gd.library, name, name_of(signal->name),
                                                   describe_all(signal->parameters),
                                                   count_parameters(signal->parameters));
    int32_t count = count_properties(class);
    class->accessors = gd_allocate(2 * (size_t)count, sizeof(gd_accessor));
    for (int32_t i = 0; i < count; i++)
        register_property(class, i);
}

void gd_class_unregister(gd_class *class) {
    gd.classdb_unregister_extension_class(gd.library, name_of(class->name));
    free(class->accessors);
    class->accessors = NULL;
}
