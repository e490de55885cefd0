#include "gltf/meshopt.h"
#include "io/sample.h"

/* The limb's positions, joints and weights, from Draco 1.5.5's encoder. */
static const uint8_t draco_limb[] =
    "\x44\x52\x41\x43\x4f\x02\x02\x01\x00\x00\x00\x02\x04\x01\x00\x01\x02\x01\x03\x02\x01\x03\x00\x09\x03"
    "\x00\x00\x04\x02\x04\x00\x01\x04\x09\x04\x00\x02\x02\x01\x02\x00\x01\x01\x00\x0f\x03\x01\x10\x2f\x01"
    "\x30\x03\x00\x50\x82\xf8\xff\x01\x00\x00\xe0\xff\x0f\x00\x00\x80\xff\x1f\x00\x00\x00\x00\x00\x00\x00"
    "\x00\xff\x3f\x00\x00\x00\x01\x01\x00\x02\x03\x01\x40\x01\x00\x00\x01\x00\x00\x00\x00\x01\x00\x00\x00"
    "\x00\x01\x01\x01\x01\x01\x01\x40\x01\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x80"
    "\x3f\x00\x00\x00\x00\x00\x00\x00\x40\x0e\x00\x00\x80\x3f\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00\x00"
    "\x00\x00\x00\x80\x3f\x08";

/* What `element` gives, from meshoptimizer 1's encoder. It has two blocks, and each kind of delta. */
static const uint8_t packed_elements[] =
    "\xa1\x84\x99\x9a\xaa\x00\x01\x01\x01\x01\x00\x02\x01\x00\x02\x01\x00\x02\xaa\xaa\xaa\xaa\x02\x23\x22"
    "\x32\x23\x22\x32\x23\x22\x32\x23\x22\x32\x23\x22\x32\x23\x22\x32\x23\x22\x32\x23\x22\x32\x23\x22\x32"
    "\x23\x22\x32\x23\x22\x32\x23\x22\x32\x23\x22\x32\x23\x22\x32\x23\x22\x32\x23\x22\x32\x23\x22\x32\x23"
    "\x22\x32\x23\x22\x32\x23\x22\x32\x23\x22\x32\x23\x22\x32\x23\x22\x32\x23\x22\x32\x23\x22\x32\x23\x22"
    "\x32\x23\x22\x32\x23\x22\x32\x23\x22\x32\x23\x22\x32\x23\x22\x32\x23\x22\x32\x23\x22\x32\x23\x22\x32"
    "\x23\x22\x32\x23\x22\x32\x23\x22\x32\x23\x22\x32\x23\x22\x32\x23\x22\x32\x23\x22\x32\x23\x22\x32\x23"
    "\x05\x00\x00\x00\xfe\xff\x4a\xde\x8d\x06\x9a\xd1\x3d\x56\xea\x81\x12\xa6\xc5\x31\x62\x01\x00\xf6\xaa"
    "\xaa\xaa\xaa\x04\x45\x45\x44\x54\x54\x45\x45\x44\x54\x54\x45\x45\x44\x54\x54\x45\x45\x44\x54\x54\x45"
    "\x45\x44\x54\x54\x45\x45\x44\x54\x54\x45\x45\x44\x54\x54\x45\x45\x44\x54\x54\x45\x45\x44\x54\x54\x45"
    "\x45\x44\x54\x54\x45\x45\x44\x54\x54\x45\x45\x44\x54\x54\x45\x45\x44\x54\x54\x45\x45\x44\x54\x54\x45"
    "\x45\x44\x54\x54\x45\x45\x44\x54\x54\x45\x45\x44\x54\x54\x45\x45\x44\x54\x54\x45\x45\x44\x54\x54\x45"
    "\x45\x44\x54\x54\x45\x45\x44\x54\x54\x45\x45\x44\x54\x54\x45\x45\x44\x54\x54\x45\x45\x44\x54\x54\x45"
    "\x45\x44\x54\x54\x45\x45\x55\x55\x55\x55\x26\x66\x66\x66\x66\x66\x66\x66\x66\x66\x66\x66\x66\x66\x66"
    "\x66\x66\x66\x66\x66\x66\x66\x66\x66\x66\x66\x66\x66\x66\x66\x66\x66\x66\x66\x66\x66\x66\x66\x66\x66"
    "\x66\x66\x66\x66\x66\x66\x66\x66\x66\x66\x66\x66\x66\x66\x66\x66\x66\x66\x66\x66\x66\x66\x66\x66\x00"
    "\x00\x00\x00\x10\x11\x0f\x0f\x0f\x11\x11\x0f\x0f\x0f\x0f\x11\x11\x0f\x0f\x0f\x0f\x11\x11\x0f\x0f\x0f"
    "\x0f\x11\x11\x0f\x0f\x0f\x0f\x11\x11\x0f\x0f\x0f\x0f\x11\x11\x0f\x0f\x0f\x0f\x11\x11\x0f\x0f\x0f\x0f"
    "\x11\x11\x0f\x0f\x0f\x0f\x11\x11\x0f\x0f\x0f\x0f\x11\x11\x0f\x0f\x0f\x0f\x11\x11\x0f\x0f\x0f\x0f\x11"
    "\x11\x0f\x0f\x0f\x0f\x11\x11\x0f\x0f\x0f\x0f\x11\x11\x0f\x0f\x0f\x0f\x11\x11\x0f\x0f\x0f\x0f\xaf\xbb"
    "\xba\xff\x02\x00\x00\x00\x02\x02\x03\x02\x04\x04\x05\x04\x01\x02\x01\x02\x0f\x00\x00\x00\x00\x9a\x36"
    "\x91\x00\x31\x91\xed\x00\x31\x2b\x27\x9a\x00\x02\x02\x00\x00\x00\x00\x00\x00\x00\x07\xfe\x00\xff\x01"
    "\x00\x00\x00\x00\x00\x00\x00\x00\x00\x01\x22\x00";
#define ELEMENTS 260

static void element(uint32_t i, uint32_t words[4]) {
    words[0] = 0x07000000 + (i >> 6) + (i % 3 << 8) + ((i < 16 ? i * i * 37 & 255 : 0) << 16);
    words[1] = (254 + i * 7 % 5) | (511 + (i & 1)) << 16;
    words[2] = (i >> 2 & 1) * 15 << 14;
    words[3] = i >= 256 ? i * i * i * 77 : 0;
}

static sample with_draco(size_t size) {
    sample file = sample_limb();
    sample_set(&file, PRIMITIVE "/extensions",
               "{'KHR_draco_mesh_compression':{'bufferView':%d,'attributes':{'POSITION':0,'JOINTS_0':1,'"
               "WEIGHTS_0':2}}}",
               sample_view(&file, draco_limb, size));
    sample_set(&file, "extensionsRequired", "['KHR_draco_mesh_compression']");
    static const char *const views[] = {"accessors/0/bufferView", "accessors/1/bufferView",
                                        "accessors/2/bufferView", "accessors/3/bufferView"};
    for (int i = 0; i < 4; i++)
        sample_set(&file, views[i], "null");
    return file;
}

#ifdef FLINCH_HAS_DRACO
TEST(draco_gives_the_mesh_and_its_weights_whatever_count_the_accessors_give) {
    for (int count = 4; count <= 6; count += 2) {
        sample file = with_draco(sizeof draco_limb - 1);
        sample_set(&file, "accessors/0/count", "%d", count);
        flinch_model *model = sample_load(&file);
        check_limb(model, 0);
        assert_int_equal(flinch_mesh_data(model->mesh)->index_count, 6);
        flinch_model_destroy(model);
    }
}

TEST(damaged_draco_is_refused_by_name) {
    flinch_model *model = NULL;
    flinch_error error;
    for (size_t size = 1; size < sizeof draco_limb - 1; size += 7) {
        sample file = with_draco(size);
        check_status(sample_try(&file, &model, &error), FLINCH_BAD_FILE);
        check_mentions(error.message, "Draco data of bufferViews[7]");
    }
    sample file = with_draco(sizeof draco_limb - 1);
    sample_set(&file, PRIMITIVE "/extensions/KHR_draco_mesh_compression/attributes/WEIGHTS_0", "1");
    check_status(sample_try(&file, &model, &error), FLINCH_BAD_FILE);
    check_mentions(error.message, "WEIGHTS_0");
}
#else
TEST(a_build_without_draco_says_so) {
    sample file = with_draco(sizeof draco_limb - 1);
    flinch_model *model = NULL;
    flinch_error error;
    check_status(sample_try(&file, &model, &error), FLINCH_UNSUPPORTED);
    check_mentions(error.message, "built without");
}
#endif

TEST(version_1_attributes_decode_exactly_and_only_when_whole) {
    uint32_t decoded[ELEMENTS][4], wanted[4];
    assert_true(flinch_meshopt_decode_attributes((uint8_t *)decoded, ELEMENTS, 16,
                                                 (bytes){packed_elements, sizeof packed_elements - 1}));
    for (uint32_t i = 0; i < ELEMENTS; i++) {
        element(i, wanted);
        assert_memory_equal(decoded[i], wanted, sizeof wanted);
    }
    for (size_t size = 0; size < sizeof packed_elements - 1; size++)
        assert_false(flinch_meshopt_decode_attributes((uint8_t *)decoded, ELEMENTS, 16,
                                                      (bytes){packed_elements, size}));
}

/* Four elements, with every byte's deltas given literally. */
static int32_t pack_literally(sample *file, const uint8_t *data, size_t stride, const char *filter) {
    uint8_t packed[128] = {MESHOPT_ATTRIBUTES_1};
    size_t size = 1 + stride / 4, offset = file->size;
    memset(packed + 1, 0xff, stride / 4);
    for (size_t byte = 0; byte < stride; byte++)
        for (size_t i = 0; i < 4; i++) {
            uint8_t delta = (uint8_t)(data[i * stride + byte] - (i ? data[(i - 1) * stride + byte] : 0));
            packed[size++] = (uint8_t)(delta & 0x80 ? ~(delta << 1) : delta << 1);
        }
    int32_t view = sample_view(file, packed, size + 24);
    char path[32];
    (void)snprintf(path, sizeof path, "bufferViews/%d", view);
    sample_set(
        file, path,
        "{'buffer':1,'extensions':{'KHR_meshopt_compression':{'buffer':0,'byteOffset':%zu,'byteLength':%zu,"
        "'mode':'ATTRIBUTES','count':4,'byteStride':%zu,'filter':'%s'}}}",
        offset, size + 24, stride, filter);
    return view;
}

TEST(khr_meshopt_is_read_with_its_colour_filter) {
    /* Orange and a half-clear blue, by the same encoder at 8 and 12 bits. */
    static const char *const colors[] = {"\x7f\x7f\x00\xff\x60\x81\xe0\xc0",
                                         "\xff\x07\xff\x07\x00\x00\xff\x0f\x00\x06\x01\xf8\x00\xfe\x00\x0c"};
    static const float wanted[2][4] = {{1, 0.5f, 0, 1}, {0, 0.25f, 1, 0.5f}};
    for (size_t wide = 0; wide < 2; wide++) {
        sample file = sample_limb();
        uint8_t four[32];
        for (size_t i = 0; i < 16u << wide; i++)
            four[i] = (uint8_t)colors[wide][i % (8u << wide)];
        sample_set(&file, "buffers/1", "{'byteLength':1000}");
        sample_set(&file, "extensionsRequired", "['KHR_meshopt_compression']");
        sample_set(&file, "accessors/0/bufferView", "%d", pack_literally(&file, file.data, 12, "NONE"));
        sample_set(&file, "accessors/7",
                   "{'bufferView':%d,'componentType':%d,'normalized':true,'type':'VEC4','count':4}",
                   pack_literally(&file, four, 4u << wide, "COLOR"), wide ? UNSIGNED_SHORT : UNSIGNED_BYTE);
        sample_set(&file, ATTRIBUTE "COLOR_0", "7");
        flinch_model *model = sample_load(&file);
        check_limb(model, 0);
        for (int i = 0; i < 16; i++)
            check_near(flinch_mesh_data(model->mesh)->colors[i],
                       wanted[flinch_mesh_source_vertices(model->mesh)[i / 4] % 2][i % 4],
                       wide ? 1e-3 : 1e-2);
        flinch_model_destroy(model);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
#ifdef FLINCH_HAS_DRACO
        cmocka_unit_test(draco_gives_the_mesh_and_its_weights_whatever_count_the_accessors_give),
        cmocka_unit_test(damaged_draco_is_refused_by_name),
#else
        cmocka_unit_test(a_build_without_draco_says_so),
#endif
        cmocka_unit_test(version_1_attributes_decode_exactly_and_only_when_whole),
        cmocka_unit_test(khr_meshopt_is_read_with_its_colour_filter),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
