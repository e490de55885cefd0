/* The context, the targets and the order of a frame's passes. */
#include "render/gl.h"

#include "base/error.h"
#include "base/maths.h"

#include <stdlib.h>

#define SHADOW_SIZE 224
#define SAMPLES 4

/* The View block of common.glsl. */
typedef struct view_block {
    float to_clip[4][4];
    vec3 eye;
    float floor_reach;
    vec3 key_light;
    float stature;
    vec3 fill_light;
    float shadow_reach;
    vec3 grid_offset;
    float grid_cell;
    vec3 backdrop;
    float padding;
} view_block;

static const vec3 backdrop = {0.137f, 0.153f, 0.184f};

static void target_destroy(target *self) {
    glDeleteFramebuffers(1, &self->framebuffer);
    glDeleteTextures(1, &self->texture);
    glDeleteRenderbuffers(2, self->buffers);
    *self = (target){0};
}

static void attach_buffer(target *self, int which, GLenum format, GLenum attachment) {
    glGenRenderbuffers(1, &self->buffers[which]);
    glBindRenderbuffer(GL_RENDERBUFFER, self->buffers[which]);
    glRenderbufferStorageMultisample(GL_RENDERBUFFER, self->samples, format, self->width, self->height);
    glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, self->buffers[which]);
}

static void attach_texture(target *self) {
    glGenTextures(1, &self->texture);
    bind_texture(UNIT_IMAGE, GL_TEXTURE_2D, self->texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, self->width, self->height, 0, GL_RGBA, GL_UNSIGNED_BYTE, NULL);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, self->texture, 0);
}

/* Draws into the target from now on, making it anew if its size has changed. */
static void target_use(target *self, int32_t width, int32_t height, int32_t samples) {
    if (self->width != width || self->height != height) {
        target_destroy(self);
        *self = (target){.width = width, .height = height, .samples = samples};
        glGenFramebuffers(1, &self->framebuffer);
        glBindFramebuffer(GL_FRAMEBUFFER, self->framebuffer);
        if (samples)
            attach_buffer(self, 0, GL_RGBA8, GL_COLOR_ATTACHMENT0);
        else
            attach_texture(self);
        attach_buffer(self, 1, GL_DEPTH_COMPONENT24, GL_DEPTH_ATTACHMENT);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, self->framebuffer);
    glViewport(0, 0, width, height);
}

static flinch_status open_context(renderer *self, flinch_error *error) {
    const EGLint wanted[] = {EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE};
    if (epoxy_has_egl() && epoxy_has_egl_extension(EGL_NO_DISPLAY, "EGL_MESA_platform_surfaceless"))
        self->display = eglGetPlatformDisplayEXT(EGL_PLATFORM_SURFACELESS_MESA, NULL, NULL);
    if (self->display && eglInitialize(self->display, NULL, NULL) && eglBindAPI(EGL_OPENGL_API))
        self->context = eglCreateContext(self->display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, wanted);
    if (!self->context || !eglMakeCurrent(self->display, EGL_NO_SURFACE, EGL_NO_SURFACE, self->context))
        return FAIL(error, FLINCH_UNSUPPORTED,
                    "cannot draw: no OpenGL 3.3 through EGL (Debian: libegl-mesa0 and libgl1-mesa-dri)");
    return FLINCH_OK;
}

static flinch_status create(bool headless, renderer **made, flinch_error *error) {
    renderer *self = calloc(1, sizeof *self);
    if (!self)
        return FAIL(error, FLINCH_OUT_OF_MEMORY, "no memory for a renderer");
    flinch_status status = headless ? open_context(self, error) : FLINCH_OK;
    if (status != FLINCH_OK) {
        free(self);
        return status;
    }
    glGenBuffers(1, &self->view_block);
    glGenBuffers(1, &self->dent_block);
    glGenVertexArrays(1, &self->empty_layout);
    stream_create(self);
    status = programs_create(self->programs, error);
    if (status == FLINCH_OK)
        *made = self;
    else
        renderer_destroy(self);
    return status;
}

flinch_status renderer_create_headless(renderer **made, flinch_error *error) {
    return create(true, made, error);
}

flinch_status renderer_create(renderer **made, flinch_error *error) {
    return create(false, made, error);
}

void renderer_destroy(renderer *self) {
    if (!self)
        return;
    for (int i = 0; i < PROGRAM_COUNT; i++)
        glDeleteProgram(self->programs[i]);
    glDeleteBuffers(3, (GLuint[]){self->view_block, self->dent_block, self->stream});
    glDeleteVertexArrays(1, &self->stream_layout);
    glDeleteVertexArrays(1, &self->empty_layout);
    target_destroy(&self->shadow[0]);
    target_destroy(&self->shadow[1]);
    target_destroy(&self->drawn);
    target_destroy(&self->resolved);
    if (self->context) {
        eglMakeCurrent(self->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
        eglDestroyContext(self->display, self->context);
    }
    free(self);
}

static void set_row(float to_clip[4][4], int row, vec3 v, float last) {
    to_clip[0][row] = v.x;
    to_clip[1][row] = v.y;
    to_clip[2][row] = v.z;
    to_clip[3][row] = last;
}

static vec3 beside_camera(const camera_axes *axes, float right, float up, float back) {
    return v3_unit_or(v3_along(v3_along(v3_scale(axes->right, right), axes->up, up), axes->back, back),
                      axes->up);
}

static void set_view(const renderer *self, const render_scene *scene, float aspect) {
    const camera *from = &scene->camera;
    camera_axes axes = camera_axes_of(from);
    float distance = from->radius / CAMERA_SLOPE, nearest = distance * 0.05f;
    float cell = 0.5f * exp2f(roundf(log2f(scene->stature / 1.8f)));
    view_block view = {.eye = v3_scale(axes.back, distance),
                       .floor_reach = floor_reach(scene),
                       .key_light = beside_camera(&axes, -0.6f, 0.62f, 0.5f),
                       .stature = scene->stature,
                       .fill_light = beside_camera(&axes, 0.8f, -0.1f, 0.55f),
                       .shadow_reach = max_f(from->radius * 2.2f, scene->stature * 1.3f),
                       .grid_offset =
                           v3((float)fmod(from->target.x, cell), 0, (float)fmod(from->target.z, cell)),
                       .grid_cell = cell,
                       .backdrop = backdrop};
    set_row(view.to_clip, 0, v3_scale(axes.right, 1 / (CAMERA_SLOPE * aspect)), 0);
    set_row(view.to_clip, 1, v3_scale(axes.up, 1 / CAMERA_SLOPE), 0);
    set_row(view.to_clip, 2, v3_scale(axes.back, -1), distance - 2 * nearest); /* no far plane */
    set_row(view.to_clip, 3, v3_scale(axes.back, -1), distance);
    glBindBufferBase(GL_UNIFORM_BUFFER, BINDING_VIEW, self->view_block);
    glBufferData(GL_UNIFORM_BUFFER, sizeof view, &view, GL_STREAM_DRAW);
}

static void characters_draw(const renderer *self, const render_scene *scene, program with) {
    for (int32_t i = 0; i < scene->character_count; i++)
        character_draw(self, with, &scene->characters[i], scene->camera.target);
}

/* Silhouettes from above, blurred: one texture read a pixel, where a shadow map would need a dozen. */
static void shadow_draw(renderer *self, const render_scene *scene) {
    target_use(&self->shadow[0], SHADOW_SIZE, SHADOW_SIZE, 0);
    glClearColor(0, 0, 0, 0);
    glClear(GL_COLOR_BUFFER_BIT);
    glEnable(GL_SCISSOR_TEST); /* an empty border, so that no shadow smears beyond the texture */
    glScissor(6, 6, SHADOW_SIZE - 12, SHADOW_SIZE - 12);
    glEnable(GL_BLEND);
    glBlendEquation(GL_MAX);
    characters_draw(self, scene, PROGRAM_SHADOW);
    glDisable(GL_BLEND);
    glDisable(GL_SCISSOR_TEST);
    glUseProgram(self->programs[PROGRAM_BLUR]);
    glBindVertexArray(self->empty_layout);
    target_use(&self->shadow[1], SHADOW_SIZE, SHADOW_SIZE, 0);
    bind_texture(UNIT_IMAGE, GL_TEXTURE_2D, self->shadow[0].texture);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    bind_texture(UNIT_SHADOW, GL_TEXTURE_2D, self->shadow[1].texture);
}

static void scene_draw(const renderer *self, const render_scene *scene) {
    glClearColor(backdrop.x, backdrop.y, backdrop.z, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glEnable(GL_DEPTH_TEST);
    characters_draw(self, scene, PROGRAM_CHARACTER);
    boxes_draw(self, scene, false);
    solids_draw(self, scene);
    floor_draw(self, scene);
    glEnable(GL_BLEND);
    glBlendEquation(GL_FUNC_ADD);
    glBlendFuncSeparate(GL_SRC_ALPHA, GL_ONE_MINUS_SRC_ALPHA, GL_ZERO, GL_ONE);
    boxes_draw(self, scene, true);
    glDisable(GL_DEPTH_TEST);
    lines_draw(self, scene);
    glDisable(GL_BLEND);
}

void renderer_draw(renderer *self, const render_scene *scene, int32_t width, int32_t height,
                   bool antialiased) {
    set_view(self, scene, (float)width / (float)height);
    shadow_draw(self, scene);
    target_use(&self->resolved, width, height, 0);
    if (antialiased)
        target_use(&self->drawn, width, height, SAMPLES);
    scene_draw(self, scene);
    if (antialiased) {
        glBindFramebuffer(GL_DRAW_FRAMEBUFFER, self->resolved.framebuffer);
        glBlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    }
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    glActiveTexture(GL_TEXTURE0);
}

void renderer_show(const renderer *self, int32_t x, int32_t y, int32_t width, int32_t height) {
    const target *frame = &self->resolved;
    glBindFramebuffer(GL_READ_FRAMEBUFFER, frame->framebuffer);
    glBlitFramebuffer(0, 0, frame->width, frame->height, x, y, x + width, y + height, GL_COLOR_BUFFER_BIT,
                      width == frame->width ? GL_NEAREST : GL_LINEAR);
    glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
}

void renderer_draw_picture(renderer *self, const render_scene *scene, picture *into) {
    renderer_draw(self, scene, into->width, into->height, true);
    glBindFramebuffer(GL_FRAMEBUFFER, self->resolved.framebuffer);
    for (int32_t row = 0; row < into->height; row++) /* OpenGL's rows run upward */
        glReadPixels(0, into->height - 1 - row, into->width, 1, GL_RGBA, GL_UNSIGNED_BYTE,
                     into->pixels + (size_t)row * (size_t)into->width * 4);
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
}
