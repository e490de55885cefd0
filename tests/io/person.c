#include "io/person.h"

#define CORNERS 6

int32_t person_find(const person *who, const char *name) {
    for (int32_t i = 0; i < who->count; i++)
        if (strcmp(who->joints[i].name, name) == 0)
            return i;
    check(false, "no joint \"%s\"", name);
    return FLINCH_NONE;
}

int32_t person_add(person *who, const char *name, int32_t parent, int32_t like) {
    check(who->count < PERSON_MAX_JOINTS, "too many joints");
    person_joint *joint = &who->joints[who->count];
    *joint = (person_joint){
        .parent = parent, .at = who->joints[like].at, .end = who->joints[like].end, .sharing = FLINCH_NONE};
    (void)snprintf(joint->name, sizeof joint->name, "%s", name);
    return who->count++;
}

person person_plain(void) {
    person who = {{{"hips", -1, {0, 0.95f, 0}, {0, 1.05f, 0}, 0.14f, -1},
                   {"spine", 0, {0, 1.05f, 0}, {0, 1.25f, 0}, 0.13f, 0},
                   {"chest", 1, {0, 1.25f, 0}, {0, 1.55f, 0}, 0.14f, 1},
                   {"head", 2, {0, 1.55f, 0}, {0, 1.8f, 0}, 0.1f, 2}},
                  4};
    static const person_joint left[] = {{"shoulder", 2, {0.04f, 1.45f, 0}, {0.2f, 1.45f, 0}, 0.05f, 2},
                                        {"upper_arm", -1, {0.2f, 1.45f, 0}, {0.47f, 1.45f, 0}, 0.05f, -1},
                                        {"forearm", -1, {0.47f, 1.45f, 0}, {0.73f, 1.45f, 0}, 0.04f, -1},
                                        {"hand", -1, {0.73f, 1.45f, 0}, {0.9f, 1.45f, 0}, 0.03f, -1},
                                        {"thigh", 0, {0.1f, 0.92f, 0}, {0.1f, 0.52f, 0}, 0.08f, 0},
                                        {"shin", -1, {0.1f, 0.52f, 0}, {0.1f, 0, 0}, 0.06f, -1},
                                        {"foot", -1, {0.1f, 0.08f, 0}, {0.1f, 0.04f, 0.2f}, 0.035f, -1}};
    for (int side = 0; side < 2; side++)
        for (size_t i = 0; i < sizeof left / sizeof *left; i++) {
            person_joint joint = left[i];
            (void)snprintf(joint.name, sizeof joint.name, "%.20s.%c", left[i].name, "LR"[side]);
            joint.parent = joint.sharing = joint.parent < 0 ? who.count - 1 : joint.parent;
            joint.at.x *= side ? -1 : 1;
            joint.end.x *= side ? -1 : 1;
            who.joints[who.count++] = joint;
        }
    return who;
}

static void add_nodes(sample *file, const person *who) {
    sample_set(file, "nodes", "[]");
    json_t *nodes = json_object_get(file->root, "nodes");
    for (const person_joint *joint = who->joints; joint < who->joints + who->count; joint++) {
        vec3 at = joint->parent < 0 ? joint->at : v3_sub(joint->at, who->joints[joint->parent].at);
        json_array_append_new(nodes, json_pack("{ss s[fff] s[]}", "name", joint->name, "translation",
                                               (double)at.x, (double)at.y, (double)at.z, "children"));
    }
    sample_set(file, "nodes/99", "{'name':'Armature','children':[]}");
    sample_set(file, "nodes/99", "{'name':'Body','mesh':0,'skin':0}");
    sample_set(file, "scenes/0/nodes", "[%d,%d]", who->count, who->count + 1);
    sample_set(file, "skins/0/joints", "[]");
    for (int32_t i = 0; i < who->count; i++) {
        size_t parent = (size_t)(who->joints[i].parent < 0 ? who->count : who->joints[i].parent);
        json_array_append_new(json_object_get(json_array_get(nodes, parent), "children"), json_integer(i));
        sample_set(file, "skins/0/joints/99", "%d", i);
    }
}

sample person_sample(const person *who) {
    static const uint8_t prism[] = {0, 2, 1, 2, 3, 1, 2, 4, 3, 4, 5, 3, 4, 0, 5, 0, 1, 5};
    vec3 positions[PERSON_MAX_JOINTS * CORNERS];
    uint8_t joints[PERSON_MAX_JOINTS * CORNERS][4] = {{0}}, weights[PERSON_MAX_JOINTS * CORNERS][4] = {{0}};
    uint8_t indices[PERSON_MAX_JOINTS * sizeof prism];
    float binds[PERSON_MAX_JOINTS][16];
    int32_t vertex_count = 0, index_count = 0;
    for (int32_t j = 0; j < who->count; j++) {
        const person_joint *joint = &who->joints[j];
        memcpy(binds[j],
               (float[16]){1, [5] = 1, [10] = 1, [12] = -joint->at.x, -joint->at.y, -joint->at.z, 1},
               sizeof binds[j]);
        for (size_t i = 0; joint->radius > 0 && i < sizeof prism; i++)
            indices[index_count++] = (uint8_t)(vertex_count + prism[i]);
        vec3 along = v3_unit_or(v3_sub(joint->end, joint->at), v3(0, 1, 0));
        for (int32_t corner = 0; joint->radius > 0 && corner < CORNERS; corner++, vertex_count++) {
            vec3 out =
                quat_rotate(quat_about(along, (float)(corner >> 1) * 2 * PI_F / 3), v3_perpendicular(along));
            positions[vertex_count] = v3_along(corner % 2 ? joint->end : joint->at, out, joint->radius);
            bool shared = corner % 2 == 0 && joint->sharing >= 0;
            memcpy(joints[vertex_count], (uint8_t[]){(uint8_t)j, (uint8_t)(shared ? joint->sharing : 0)}, 2);
            uint8_t share = !shared ? 0 : who->faint[j] ? 15 : 100;
            memcpy(weights[vertex_count], (uint8_t[]){(uint8_t)(255 - share), share}, 2);
        }
    }
    sample file = sample_limb();
    add_nodes(&file, who);
    sample_set(&file, "animations", "[]");
    sample_set(&file, ATTRIBUTE "POSITION", "%d",
               sample_accessor(&file, FLOAT, "VEC3", vertex_count, positions));
    sample_set(&file, ATTRIBUTE "JOINTS_0", "%d",
               sample_accessor(&file, UNSIGNED_BYTE, "VEC4", vertex_count, joints));
    sample_set(&file, ATTRIBUTE "WEIGHTS_0", "%d",
               sample_accessor(&file, UNSIGNED_BYTE, "~VEC4", vertex_count, weights));
    sample_set(&file, PRIMITIVE "/indices", "%d",
               sample_accessor(&file, UNSIGNED_BYTE, "SCALAR", index_count, indices));
    sample_set(&file, "skins/0/inverseBindMatrices", "%d",
               sample_accessor(&file, FLOAT, "MAT4", who->count, binds));
    return file;
}

void sample_key(sample *file, const char *clip, int32_t node, const char *path, const float *from,
                const float *to) {
    json_t *clips = json_object_get(file->root, "animations"), *found = NULL;
    for (size_t i = 0; i < json_array_size(clips); i++)
        if (strcmp(json_string_value(json_object_get(json_array_get(clips, i), "name")), clip) == 0)
            found = json_array_get(clips, i);
    if (!found)
        json_array_append_new(clips, found = json_pack("{ss s[] s[]}", "name", clip, "samplers", "channels"));
    size_t width = strcmp(path, "rotation") == 0 ? 4 : 3;
    float values[8];
    memcpy(values, from, width * sizeof *values);
    memcpy(values + width, to, width * sizeof *values);
    json_t *samplers = json_object_get(found, "samplers");
    json_array_append_new(json_object_get(found, "channels"),
                          json_pack("{si s{si ss}}", "sampler", (int)json_array_size(samplers), "target",
                                    "node", node, "path", path));
    json_array_append_new(samplers,
                          json_pack("{si si}", "input", 5, "output",
                                    sample_accessor(file, FLOAT, width == 4 ? "VEC4" : "VEC3", 2, values)));
}
