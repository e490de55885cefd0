/* Godot's values in C. The build writes api.h, which has Godot's methods in terms of these.
 *
 * Whatever is made or returned here is temporary: it lasts until the enclosing scope ends. Every call from
 * Godot into the add-on opens a scope. Only gd_keep makes a value last longer. */
#ifndef FLINCH_GODOT_GD_H
#define FLINCH_GODOT_GD_H

#include "base/error.h"
#include "base/maths.h"
#include "base/memory.h"

#include <gdextension_interface.h>

#define GD(type) GDEXTENSION_VARIANT_TYPE_##type

typedef GDExtensionVariantType gd_type;
typedef GDExtensionObjectPtr gd_object;
typedef uint64_t gd_rid;
/* An array, a packed array, a dictionary or a callable. */
typedef struct gd_container gd_container;

/* All zeros is null. */
typedef struct gd_variant {
    uint64_t opaque[3];
} gd_variant;

#define GD_NULL ((gd_variant){{0}})

typedef struct gd_transform {
    float rows[3][3], origin[3];
} gd_transform;

typedef struct gd_aabb {
    vec3 position, size;
} gd_aabb;

typedef struct gd_color {
    float r, g, b, a;
} gd_color;

/* Godot 4.4 has all of these. */
#define GD_FUNCTIONS(X)                                                                                      \
    X(print_error, GDExtensionInterfacePrintError)                                                           \
    X(print_warning, GDExtensionInterfacePrintWarning)                                                       \
    X(variant_new_copy, GDExtensionInterfaceVariantNewCopy)                                                  \
    X(variant_destroy, GDExtensionInterfaceVariantDestroy)                                                   \
    X(variant_call, GDExtensionInterfaceVariantCall)                                                         \
    X(variant_construct, GDExtensionInterfaceVariantConstruct)                                               \
    X(variant_get_type, GDExtensionInterfaceVariantGetType)                                                  \
    X(variant_get_object_instance_id, GDExtensionInterfaceVariantGetObjectInstanceId)                        \
    X(variant_can_convert_strict, GDExtensionInterfaceVariantCanConvertStrict)                               \
    X(variant_get_ptr_builtin_method, GDExtensionInterfaceVariantGetPtrBuiltinMethod)                        \
    X(variant_get_ptr_destructor, GDExtensionInterfaceVariantGetPtrDestructor)                               \
    X(get_variant_from_type_constructor, GDExtensionInterfaceGetVariantFromTypeConstructor)                  \
    X(get_variant_to_type_constructor, GDExtensionInterfaceGetVariantToTypeConstructor)                      \
    X(string_new_with_utf8_chars, GDExtensionInterfaceStringNewWithUtf8Chars)                                \
    X(string_name_new_with_utf8_chars, GDExtensionInterfaceStringNameNewWithUtf8Chars)                       \
    X(string_to_utf8_chars, GDExtensionInterfaceStringToUtf8Chars)                                           \
    X(array_operator_index_const, GDExtensionInterfaceArrayOperatorIndexConst)                               \
    X(packed_byte_array_operator_index, GDExtensionInterfacePackedByteArrayOperatorIndex)                    \
    X(packed_int32_array_operator_index_const, GDExtensionInterfacePackedInt32ArrayOperatorIndexConst)       \
    X(packed_float32_array_operator_index_const, GDExtensionInterfacePackedFloat32ArrayOperatorIndexConst)   \
    X(packed_vector3_array_operator_index_const, GDExtensionInterfacePackedVector3ArrayOperatorIndexConst)   \
    X(global_get_singleton, GDExtensionInterfaceGlobalGetSingleton)                                          \
    X(object_method_bind_ptrcall, GDExtensionInterfaceObjectMethodBindPtrcall)                               \
    X(object_set_instance, GDExtensionInterfaceObjectSetInstance)                                            \
    X(object_get_instance_id, GDExtensionInterfaceObjectGetInstanceId)                                       \
    X(object_get_instance_from_id, GDExtensionInterfaceObjectGetInstanceFromId)                              \
    X(ref_set_object, GDExtensionInterfaceRefSetObject)                                                      \
    X(callable_custom_create2, GDExtensionInterfaceCallableCustomCreate2)                                    \
    X(classdb_construct_object2, GDExtensionInterfaceClassdbConstructObject2)                                \
    X(classdb_get_method_bind, GDExtensionInterfaceClassdbGetMethodBind)                                     \
    X(classdb_register_extension_class4, GDExtensionInterfaceClassdbRegisterExtensionClass4)                 \
    X(classdb_register_extension_class_method, GDExtensionInterfaceClassdbRegisterExtensionClassMethod)      \
    X(classdb_register_extension_class_integer_constant,                                                     \
      GDExtensionInterfaceClassdbRegisterExtensionClassIntegerConstant)                                      \
    X(classdb_register_extension_class_property, GDExtensionInterfaceClassdbRegisterExtensionClassProperty)  \
    X(classdb_register_extension_class_property_group,                                                       \
      GDExtensionInterfaceClassdbRegisterExtensionClassPropertyGroup)                                        \
    X(classdb_register_extension_class_signal, GDExtensionInterfaceClassdbRegisterExtensionClassSignal)      \
    X(classdb_unregister_extension_class, GDExtensionInterfaceClassdbUnregisterExtensionClass)

#define GD_FUNCTION_FIELD(name, type) type name;

typedef struct gd_interface {
    GD_FUNCTIONS(GD_FUNCTION_FIELD)
    GDExtensionClassLibraryPtr library;
    GDExtensionVariantFromTypeConstructorFunc wrap[GD(VARIANT_MAX)];
    GDExtensionTypeFromVariantConstructorFunc unwrap[GD(VARIANT_MAX)];
    GDExtensionPtrDestructor destroy[GD(VARIANT_MAX)]; /* NULL for plain data */
} gd_interface;

extern gd_interface gd;

/* False if this Godot lacks a function. */
bool gd_load(GDExtensionInterfaceGetProcAddress find, GDExtensionClassLibraryPtr library);
gd_object gd_singleton(const char *name);
GDExtensionMethodBindPtr gd_bind(const char *class_name, const char *method, int64_t hash);
GDExtensionPtrBuiltInMethod gd_builtin(gd_type type, const char *method, int64_t hash);

/* ---- Memory. As in Godot itself, running out of it ends the program. ---- */

typedef struct gd_temporary *gd_scope;

gd_scope gd_begin(void);
void gd_end(gd_scope scope);
/* Zeroed, and for free(). */
void *gd_allocate(size_t count, size_t size);
/* Gives an array for free() room for one more than `count`. It is NULL at first, and only this grows it. */
void *gd_grow(void *items, int32_t count, size_t size);
/* Zeroed, and temporary. */
void *gd_scratch(size_t count, size_t size);
#define GD_SCRATCH(type, count) ((type *)gd_scratch((size_t)(count), sizeof(type)))
/* A zeroed place for a value of this type, for Godot to write to. */
void *gd_cell(gd_type type);
/* These make temporaries of what Godot has returned. */
gd_variant gd_adopt(gd_variant value);
gd_object gd_adopt_reference(gd_object object);
/* Puts a lasting copy in place of what `kept` had. Keep null to let go. */
void gd_keep(gd_variant *kept, gd_variant value);

/* ---- Text. `type` is a string, a string name or a node path. ---- */

void *gd_text(gd_type type, const char *utf8);
const char *gd_utf8(gd_type type, const void *text);
PRINTF_LIKE(1, 2) char *gd_format(const char *format, ...);

/* ---- Variants ---- */

gd_variant gd_wrap(gd_type type, const void *value);
/* Converts as GDScript would. */
void *gd_unwrap(gd_type type, gd_variant value);
/* With the type's constructor that takes these; up to 4. */
gd_variant gd_construct(gd_type type, const gd_variant *arguments, int32_t count);
gd_type gd_type_of(gd_variant value);

gd_variant gd_bool(bool value);
gd_variant gd_int(int64_t value);
gd_variant gd_float(double value);
gd_variant gd_vec3(vec3 value);
gd_variant gd_string(const char *value);
gd_variant gd_name(const char *value);
gd_variant gd_from_object(gd_object value);
gd_variant gd_from_matrix(const mat3x4 *value);

bool gd_as_bool(gd_variant value);
int64_t gd_as_int(gd_variant value);
float gd_as_float(gd_variant value);
vec3 gd_as_vec3(gd_variant value);
gd_rid gd_as_rid(gd_variant value);
const char *gd_as_text(gd_variant value);
/* NULL if it is no object, or has been freed. */
gd_object gd_as_object(gd_variant value);

gd_transform gd_transform_of(const mat3x4 *matrix);
mat3x4 gd_matrix_of(const gd_transform *transform);

static inline vec3 gd_point(dvec3 point) {
    return v3((float)point.x, (float)point.y, (float)point.z);
}

static inline dvec3 gd_position(vec3 point) {
    return dv3(point.x, point.y, point.z);
}

/* ---- Containers and objects ---- */

gd_container *gd_new(gd_type type);
int32_t gd_count(gd_container *array);
gd_variant gd_item(gd_container *array, int32_t index);
gd_variant gd_entry(gd_container *dictionary, const char *key);
void gd_put(gd_container *dictionary, const char *key, gd_variant value);

/* False for NULL. */
bool gd_is(gd_object object, const char *class_name);
/* 0 for NULL. */
uint64_t gd_id(gd_object object);
/* All below `node` that are of the class. */
gd_container *gd_descendants(gd_object node, const char *class_name);
/* For methods that take any number of arguments; up to 8. */
void gd_call(gd_variant self, const char *method, const gd_variant *arguments, int32_t count);

/* `argument` is the first, or null. */
typedef struct gd_handler {
    void (*run)(gd_variant argument);
} gd_handler;

/* Borrows `handler`. */
gd_container *gd_callable(const gd_handler *handler);

#endif
