/* Between the game's maths, which is Jolt's, and Flinch's plain structs. */
#ifndef SHOOTER_BRIDGE_HPP
#define SHOOTER_BRIDGE_HPP

#include <Jolt/Jolt.h>

#include <flinch/flinch.h>

template <class Vector>
JPH::Vec3 to_game(Vector v) {
    return {float(v.x), float(v.y), float(v.z)};
}

inline JPH::Mat44 to_game(const flinch_mat3x4 &matrix) {
    auto column = [&m = matrix.m](int i) { return JPH::Vec4(m[0][i], m[1][i], m[2][i], i == 3 ? 1 : 0); };
    return {column(0), column(1), column(2), column(3)};
}

inline flinch_vec3 to_vector(JPH::Vec3 v) {
    return {v.GetX(), v.GetY(), v.GetZ()};
}

inline flinch_dvec3 to_point(JPH::Vec3 v) {
    return {v.GetX(), v.GetY(), v.GetZ()};
}

#endif
