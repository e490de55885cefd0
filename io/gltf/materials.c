/* Base colours and their textures. */
#include "gltf/gltf.h"

static int32_t load_image(gltf *doc, const json *image) {
    const char *uri = as_text(member(image, "uri"));
    bytes content = {0};
    if (uri)
        flinch_io_read_uri(doc->load, uri, &content);
    else
        flinch_gltf_view(doc, index_of(doc, member(image, "bufferView"), "bufferViews"), &content);
    if (uri)
        forgive_missing_file(doc->load);
    if (!is_png_or_jpeg(content))
        return FLINCH_NONE;
    doc->file->images[doc->file->image_count] = content;
    return doc->file->image_count++;
}

static int32_t find_image(gltf *doc, const json *use) {
    int32_t index = index_of(doc, member(item_for(doc, use, "index", "textures"), "source"), "images");
    if (index == FLINCH_NONE || failed(doc->load))
        return FLINCH_NONE;
    if (doc->images[index] == 0)
        doc->images[index] = load_image(doc, item_at(doc, "images", index)) + 2;
    return doc->images[index] - 2;
}

gltf_look flinch_gltf_look(gltf *doc, const json *material) {
    const json *metallic = member(material, "pbrMetallicRoughness");
    const json *glossy = extension(material, "KHR_materials_pbrSpecularGlossiness");
    const json *use = glossy ? member(glossy, "diffuseTexture") : member(metallic, "baseColorTexture");
    gltf_look look = {.color = {1, 1, 1, 1},
                      .image = find_image(doc, use),
                      .uv_transform = extension(use, "KHR_texture_transform")};
    look.uv_set = whole_of(doc, look.uv_transform, "texCoord", whole_of(doc, use, "texCoord", 0));
    flinch_gltf_numbers(doc, glossy ? glossy : metallic, glossy ? "diffuseFactor" : "baseColorFactor",
                        look.color, 4);
    const char *alpha_mode = text_of(material, "alphaMode");
    if (strcmp(alpha_mode, "BLEND") != 0 && strcmp(alpha_mode, "MASK") != 0)
        look.color[3] = 1;
    return look;
}

void flinch_gltf_transform_uvs(gltf *doc, const json *transform, float *uvs, int32_t count) {
    float offset[2] = {0, 0}, scale[2] = {1, 1}, angle = 0;
    flinch_gltf_numbers(doc, transform, "offset", offset, 2);
    flinch_gltf_numbers(doc, transform, "scale", scale, 2);
    flinch_gltf_numbers(doc, transform, "rotation", &angle, 1);
    float cosine = cosf(angle), sine = sinf(angle);
    for (float *uv = uvs; uv < uvs + 2 * count; uv += 2) {
        float u = uv[0] * scale[0], v = uv[1] * scale[1];
        uv[0] = offset[0] + cosine * u + sine * v;
        uv[1] = offset[1] - sine * u + cosine * v;
    }
}
