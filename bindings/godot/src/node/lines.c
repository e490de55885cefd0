#include "node/lines.h"

static void create(line_drawing *self) {
    gd_keep(&self->mesh, ClassDB_instantiate("ImmediateMesh"));
    gd_keep(&self->material, ClassDB_instantiate("StandardMaterial3D"));
    gd_object material = gd_as_object(self->material);
    BaseMaterial3D_set_shading_mode(material, BaseMaterial3D_SHADING_MODE_UNSHADED);
    BaseMaterial3D_set_transparency(material,
                                    BaseMaterial3D_TRANSPARENCY_ALPHA); /* so that it is drawn last */
    BaseMaterial3D_set_flag(material, BaseMaterial3D_FLAG_DISABLE_DEPTH_TEST, true);
    BaseMaterial3D_set_flag(material, BaseMaterial3D_FLAG_ALBEDO_FROM_VERTEX_COLOR, true);
    BaseMaterial3D_set_flag(material, BaseMaterial3D_FLAG_SRGB_VERTEX_COLOR, true);
    self->instance =
        RenderingServer_instance_create2(Resource_get_rid(gd_as_object(self->mesh)), self->scenario);
}

void lines_begin(line_drawing *self) {
    if (self->has_lines)
        ImmediateMesh_clear_surfaces(gd_as_object(self->mesh));
    self->has_lines = false;
}

void lines_add(void *drawing, dvec3 from, dvec3 to, uint32_t color) {
    line_drawing *self = drawing;
    if (!self->instance)
        create(self);
    gd_object mesh = gd_as_object(self->mesh);
    if (!self->has_lines)
        ImmediateMesh_surface_begin(mesh, Mesh_PRIMITIVE_LINES, gd_as_object(self->material));
    self->has_lines = true;
    ImmediateMesh_surface_set_color(mesh, (gd_color){(float)(color >> 16 & 0xff) / 255,
                                                     (float)(color >> 8 & 0xff) / 255,
                                                     (float)(color & 0xff) / 255, 1});
    ImmediateMesh_surface_add_vertex(mesh, gd_point(from));
    ImmediateMesh_surface_add_vertex(mesh, gd_point(to));
}

void lines_end(const line_drawing *self) {
    if (self->has_lines)
        ImmediateMesh_surface_end(gd_as_object(self->mesh));
}

void lines_free(line_drawing *self) {
    if (self->instance)
        RenderingServer_free_rid(self->instance);
    gd_keep(&self->mesh, GD_NULL);
    gd_keep(&self->material, GD_NULL);
}
