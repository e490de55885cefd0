#include "gltf/draco.h"

#include <draco/compression/decode.h>

struct draco_mesh {
    draco::Mesh mesh;
};

draco_mesh *flinch_draco_decode(const uint8_t *data, size_t size) {
    try {
        auto made = std::make_unique<draco_mesh>();
        draco::DecoderBuffer buffer;
        buffer.Init(reinterpret_cast<const char *>(data), size);
        return draco::Decoder().DecodeBufferToGeometry(&buffer, &made->mesh).ok() ? made.release() : nullptr;
    } catch (const std::exception &) {
        return nullptr;
    }
}

void flinch_draco_free(draco_mesh *mesh) {
    delete mesh;
}

uint32_t flinch_draco_vertex_count(const draco_mesh *mesh) {
    return mesh->mesh.num_points();
}

uint32_t flinch_draco_triangle_count(const draco_mesh *mesh) {
    return mesh->mesh.num_faces();
}

void flinch_draco_triangles(const draco_mesh *mesh, uint32_t *corners) {
    for (draco::FaceIndex face(0); face < mesh->mesh.num_faces(); ++face)
        for (const draco::PointIndex &corner : mesh->mesh.face(face))
            *corners++ = corner.value();
}

namespace {

/* glTF numbers its component types from 5120. It has no signed 32-bit one. */
draco::DataType type_of(int32_t component) {
    static const draco::DataType types[] = {draco::DT_INT8,   draco::DT_UINT8,   draco::DT_INT16,
                                            draco::DT_UINT16, draco::DT_INVALID, draco::DT_UINT32,
                                            draco::DT_FLOAT32};
    return component >= 5120 && component <= 5126 ? types[component - 5120] : draco::DT_INVALID;
}

} // namespace

bool flinch_draco_attribute(const draco_mesh *mesh, uint32_t id, int32_t component, int32_t width,
                            uint8_t *values) {
    const draco::PointAttribute *attribute = mesh->mesh.GetAttributeByUniqueId(id);
    if (!attribute || attribute->data_type() != type_of(component) || attribute->num_components() != width)
        return false;
    const auto size =
        static_cast<size_t>(draco::DataTypeLength(attribute->data_type())) * static_cast<size_t>(width);
    if (!attribute->is_mapping_identity() && attribute->indices_map_size() < mesh->mesh.num_points())
        return false;
    for (draco::PointIndex point(0); point < mesh->mesh.num_points(); ++point, values += size) {
        const draco::AttributeValueIndex value = attribute->mapped_index(point);
        if (value.value() >= attribute->size())
            return false;
        memcpy(values, attribute->GetAddress(value), size);
    }
    return true;
}
