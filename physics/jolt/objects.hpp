/* The boxes, shapes and props of a system of our own. An object's place in the table is its body's id. */
#ifndef FLINCH_JOLT_OBJECTS_HPP
#define FLINCH_JOLT_OBJECTS_HPP

#include "common/objects.h"
#include "common/saved.h"
#include "host.hpp"

#include <Jolt/Physics/Body/BodyCreationSettings.h>

namespace flinch_jolt {

class Objects {
public:
    Objects(const Host &home, const flinch_engine_def &def);

    flinch_status add_shape(const flinch_shape_def *def, uint32_t *shape, flinch_error *error);
    flinch_status remove_shape(uint32_t shape);
    flinch_status add_box(const flinch_box *box, uint32_t *id);
    flinch_status add(const flinch_object_def *def, uint32_t *id, flinch_error *error);
    flinch_status remove(uint32_t id);
    flinch_status read(uint32_t id, flinch_body_state *state) const;
    flinch_status write(uint32_t id, const flinch_body_state *state);
    void shift(dvec3 by);
    /* For the ground too. */
    void add_body(uint32_t id, JPH::BodyCreationSettings &settings) const;

    bool next_mover(int32_t *cursor, flinch_mover *mover) const;
    bool sweep_mover(uint32_t id, const flinch_physics_query *query, vec3 travel,
                     flinch_physics_contact *contact) const;
    void push(uint32_t id, dvec3 point, vec3 impulse) const;

    /* Which objects there are. Where they are is in the system's own state. */
    void save(saved_writer *writer) const;
    /* Whether every shape that the saved objects have is still there. */
    bool can_restore(saved_reader reader) const;
    void restore(saved_reader *reader);

private:
    const JPH::Shape *shape_of(uint32_t shape) const;
    void make_body(int32_t at);
    void destroy_body(int32_t at);
    void wake_around(int32_t at) const;

    const Host &host;
    const float friction;
    JPH::Array<object_entry> entries;
    int32_t used = 0;
    JPH::Array<JPH::RefConst<JPH::Shape>> shapes; // by id, less 1; no id is given twice
};

} // namespace flinch_jolt
#endif
