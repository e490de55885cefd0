#include "shapes.hpp"

#include "common/shapes.h"

#include <Jolt/Physics/Collision/Shape/BoxShape.h>
#include <Jolt/Physics/Collision/Shape/CapsuleShape.h>
#include <Jolt/Physics/Collision/Shape/ConvexHullShape.h>
#include <Jolt/Physics/Collision/Shape/MeshShape.h>

namespace flinch_jolt {

using namespace JPH;

namespace {

constexpr float rounding = 0.005f; // of edges, which lets Jolt's quicker test do for most contacts

ShapeSettings::ShapeResult make_hull(const flinch_shape_def &def) {
    vec3 hull[MAX_HULL_POINTS];
    Array<Vec3> points(size_t(shape_hull(&def, hull)));
    for (size_t i = 0; i < points.size(); i++)
        points[i] = to_jolt(hull[i]);
    ConvexHullShapeSettings settings(points, rounding);
    settings.mHullTolerance = SMALLEST_SHAPE / 10;
    return settings.Create();
}

/* A height field too: Jolt's own is square, and rounds its heights. */
ShapeSettings::ShapeResult make_mesh(const flinch_shape_def &def) {
    VertexList points(shape_point_count(&def));
    for (uint32_t i = 0; i < points.size(); i++) {
        vec3 point = shape_point(&def, i);
        points[i] = Float3(point.x, isnan(point.y) ? 0 : point.y, point.z);
    }
    IndexedTriangleList triangles;
    uint32_t corners[3];
    for (int32_t i = 0; i < shape_triangle_count(&def); i++)
        if (shape_triangle(&def, i, corners))
            triangles.emplace_back(corners[0], corners[1], corners[2], 0);
    return MeshShapeSettings(std::move(points), std::move(triangles)).Create();
}

} // namespace

ShapeSettings::ShapeResult make_shape(const flinch_shape_def &def) {
    Vec3 half_size = to_jolt(def.size) / 2;
    if (def.kind == FLINCH_SHAPE_BOX)
        return BoxShapeSettings(half_size, min_f(rounding, half_size.ReduceMin() / 2)).Create();
    if (def.kind == FLINCH_SHAPE_CAPSULE)
        return CapsuleShapeSettings(half_size.GetY(), def.radius).Create();
    return def.kind == FLINCH_SHAPE_CONVEX ? make_hull(def) : make_mesh(def);
}

} // namespace flinch_jolt
