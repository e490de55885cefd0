/* Assimp gives a vertex for each corner of each polygon, in the file's order. Its own joining of them forgets
 * which of the file's points each was, which blend shapes go by, and mixes up points that share a place. */
#include "fbx/importer/importer.h"

static int64_t point_of(double index) {
    return fabs(index) < INT32_MAX ? (int64_t)(index < 0 ? -index - 1 : index) : INT32_MAX;
}

static bool is_at(const struct aiVector3D *vertex, const double *point) {
    vec3 at = v3((float)point[0], (float)point[1], (float)point[2]);
    return v3_distance(v3(vertex->x, vertex->y, vertex->z), at) <= 1e-5f * v3_length(at) + 1e-9f;
}

/* The mesh has those of the geometry's polygons that have one material. The last corner of each is negative.
 */
static int32_t *find_points(fbx *doc, const fbx_object *geometry, const struct aiMesh *mesh,
                            int32_t *point_count) {
    int32_t corner_count;
    const double *points = flinch_fbx_array(&doc->records, geometry->record, "Vertices", point_count);
    const double *corners =
        flinch_fbx_array(&doc->records, geometry->record, "PolygonVertexIndex", &corner_count);
    int32_t *found = TAKE(doc->load, int32_t, mesh->mNumVertices);
    *point_count /= 3;
    unsigned done = 0, next = 0;
    bool matches = true;
    for (int32_t i = 0; points && corners && found && i < corner_count; i++) {
        int64_t point = point_of(corners[i]);
        matches = matches && next < mesh->mNumVertices && point < *point_count &&
                  is_at(&mesh->mVertices[next], points + 3 * point);
        if (matches)
            found[next++] = (int32_t)point;
        if (corners[i] < 0) {
            next = done = matches ? next : done;
            matches = true;
        }
    }
    return done == mesh->mNumVertices ? found : NULL;
}

static bool same_numbers(const void *list, size_t width, uint32_t a, uint32_t b, float tolerance) {
    for (size_t i = 0; list && i < width; i++)
        if (!(fabsf(((const float *)list)[a * width + i] - ((const float *)list)[b * width + i]) <=
              tolerance))
            return false;
    return true;
}

static bool look_alike(const struct aiMesh *mesh, uint32_t a, uint32_t b) {
    return same_numbers(mesh->mNormals, 3, a, b, 1e-4f) &&
           same_numbers(mesh->mTextureCoords[0], 3, a, b, 1e-6f) &&
           same_numbers(mesh->mColors[0], 4, a, b, 1e-4f);
}

bool flinch_fbx_weld(fbx *doc, int32_t node, const struct aiMesh *mesh, fbx_welding *weld) {
    *weld = (fbx_welding){.places = TAKE(doc->load, uint32_t, mesh->mNumVertices),
                          .corners = TAKE(doc->load, uint32_t, mesh->mNumVertices)};
    FOR_EACH_LINK (link, doc->nodes[node].model->children, "Geometry", NULL)
        if (!weld->points && (weld->points = find_points(doc, link->object, mesh, &weld->point_count)))
            weld->geometry = link->object;
    /* Each point's vertices are a list, newest first. Both hold a vertex plus one. */
    uint32_t *newest = TAKE(doc->load, uint32_t, weld->point_count),
             *older = TAKE(doc->load, uint32_t, mesh->mNumVertices);
    if (!weld->places || !weld->corners || !newest || !older)
        return false;
    for (uint32_t corner = 0; corner < mesh->mNumVertices; corner++) {
        uint32_t *first = weld->points ? &newest[weld->points[corner]] : &(uint32_t){0}, same = *first;
        while (same && !look_alike(mesh, weld->corners[same - 1], corner))
            same = older[same - 1];
        if (!same) {
            weld->corners[weld->count] = corner;
            older[weld->count] = *first;
            same = *first = (uint32_t)++weld->count;
        }
        weld->places[corner] = same - 1;
    }
    return true;
}
