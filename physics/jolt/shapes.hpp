/* Jolt's shapes for Flinch's definitions. */
#ifndef FLINCH_JOLT_SHAPES_HPP
#define FLINCH_JOLT_SHAPES_HPP

#include "host.hpp"

namespace flinch_jolt {

/* For a definition that has been checked. */
JPH::ShapeSettings::ShapeResult make_shape(const flinch_shape_def &def);

} // namespace flinch_jolt
#endif
