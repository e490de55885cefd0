#include "view.hpp"

#include <epoxy/gl.h>

using namespace JPH;

namespace {

constexpr float sun[] = {0.45f, 0.7f, 0.55f, 0};

void multiply(const Mat44 &matrix) {
    Float4 columns[4];
    matrix.StoreFloat4x4(columns);
    glMultMatrixf(&columns[0].x);
}

void draw_block(const Block &block) {
    const Vec3 axes[] = {Vec3::sAxisX(), Vec3::sAxisY(), Vec3::sAxisZ()};
    glBegin(GL_QUADS);
    for (int face = 0; face < 6; face++) {
        Vec3 out = axes[face % 3] * (face < 3 ? 1.0f : -1.0f), u = axes[(face + 1) % 3],
             v = axes[(face + 2) % 3];
        glNormal3f(out.GetX(), out.GetY(), out.GetZ());
        for (Vec3 corner : {out + u + v, out - u + v, out - u - v, out + u - v}) {
            Vec3 at = block.center + corner * block.half_size;
            glVertex3f(at.GetX(), at.GetY(), at.GetZ());
        }
    }
    glEnd();
}

void draw_box(const Mat44 &place, Vec3 half_size) {
    glPushMatrix();
    multiply(place);
    draw_block({Vec3::sZero(), half_size});
    glPopMatrix();
}

void draw_mesh(const flinch_mesh_def &mesh, const Mat44 &to_world) {
    glPushMatrix();
    multiply(to_world);
    glDrawElements(GL_TRIANGLES, mesh.index_count, GL_UNSIGNED_INT, mesh.indices);
    glPopMatrix();
}

/* The mesh again, flattened onto the floor along the sun's rays. */
void draw_shadow(const flinch_mesh_def &mesh, const Mat44 &to_world) {
    Mat44 flatten = Mat44::sTranslation(Vec3(0, 0.005f, 0));
    flatten.SetAxisY(Vec3(sun[0], 0, sun[2]) / -sun[1]);
    glDisable(GL_LIGHTING);
    glColor3f(0.27f, 0.30f, 0.36f);
    draw_mesh(mesh, flatten * to_world);
    glEnable(GL_LIGHTING);
}

void draw_level(const Arena &arena) {
    glColor3f(0.42f, 0.46f, 0.52f);
    for (const Block &block : arena.blocks)
        draw_block(block);
    glColor3f(0.72f, 0.52f, 0.3f);
    for (const Prop &prop : arena.props)
        draw_box(arena.system.GetBodyInterface().GetWorldTransform(prop.body), prop.half_size);
    glColor3f(0.32f, 0.35f, 0.41f);
    for (int line = -10; line <= 10; line += 2) {
        draw_block({{float(line), 0, 0}, {0.02f, 0.003f, 12}});
        draw_block({{0, 0, float(line)}, {12, 0.003f, 0.02f}});
    }
}

} // namespace

View::View() {
    if (SDL_Init(SDL_INIT_VIDEO) != 0)
        return;
    SDL_GL_SetAttribute(SDL_GL_DEPTH_SIZE, 24);
    window = SDL_CreateWindow("Shooter", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, width, height,
                              SDL_WINDOW_OPENGL | SDL_WINDOW_RESIZABLE);
    context = window ? SDL_GL_CreateContext(window) : nullptr;
    if (!context)
        return;
    SDL_GL_SetSwapInterval(1);
    for (GLenum feature : {GL_DEPTH_TEST, GL_LIGHTING, GL_LIGHT0, GL_COLOR_MATERIAL, GL_NORMALIZE})
        glEnable(feature);
    glEnableClientState(GL_VERTEX_ARRAY);
    glEnableClientState(GL_NORMAL_ARRAY);
    const float ambient[] = {0.3f, 0.3f, 0.35f, 1};
    glLightModelfv(GL_LIGHT_MODEL_AMBIENT, ambient);
}

View::~View() {
    SDL_GL_DeleteContext(context);
    SDL_Quit();
}

void View::draw_character(flinch_world *world, flinch_character_id id, Vec3 color) {
    flinch_character_info info = {};
    flinch_character_query(world, id, &info);
    const flinch_mesh *mesh = flinch_rig_data(info.rig)->mesh;
    const flinch_mesh_def *data = flinch_mesh_data(mesh);
    positions.resize(3 * size_t(data->vertex_count));
    normals.resize(positions.size());

    flinch_draw_data draw = flinch_character_draw_data(world, id);
    flinch_dent_block dents;
    flinch_skin_def skin = flinch_default_skin_def(mesh);
    skin.skinning = draw.skinning;
    skin.positions = positions.data();
    skin.normals = normals.data();
    if (draw.dented && flinch_character_dent_block(world, id, &dents) == FLINCH_OK)
        skin.dents = &dents;
    flinch_skin(&skin);

    Mat44 to_world = to_game(draw.to_world).PostTranslated(to_game(draw.position));
    glColor3f(color.GetX(), color.GetY(), color.GetZ());
    glVertexPointer(3, GL_FLOAT, 0, positions.data());
    glNormalPointer(GL_FLOAT, 0, normals.data());
    draw_mesh(*data, to_world);
    draw_shadow(*data, to_world);
}

void View::draw_enemy(flinch_world *world, const Enemy &enemy) {
    float life = float(max(enemy.health, 0)) / Enemy::full_health;
    draw_character(world, enemy.id, Vec3(0.8f - 0.35f * life, 0.35f + 0.35f * life, 0.3f + 0.1f * life));
    glColor3f(0.72f, 0.52f, 0.3f);
    if (enemy.health > 0)
        draw_box(enemy.club(), Vec3(Enemy::club_half_size));
}

void View::draw(const Arena &arena, flinch_world *world, const std::vector<Enemy> &enemies, Vec3 eye,
                Vec3 aim) {
    SDL_GL_GetDrawableSize(window, &width, &height);
    glViewport(0, 0, width, height);
    glClearColor(0.62f, 0.72f, 0.84f, 1);
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glMatrixMode(GL_PROJECTION);
    glLoadIdentity();
    double top = 0.05, right = top * width / height;
    glFrustum(-right, right, -top, top, 0.1, 60);
    glMatrixMode(GL_MODELVIEW);
    glLoadIdentity();
    glColor3f(1, 0.1f, 0.1f);
    draw_block({{0, 0, -0.2f}, {0.002f, 0.0003f, 0}}); // the sight
    draw_block({{0, 0, -0.2f}, {0.0003f, 0.002f, 0}});

    multiply(Mat44::sLookAt(eye, eye + aim, Vec3::sAxisY()));
    glLightfv(GL_LIGHT0, GL_POSITION, sun);
    draw_level(arena);
    for (const Enemy &enemy : enemies)
        draw_enemy(world, enemy);
}

bool View::save_bmp(const char *path) const {
    SDL_Surface *picture = SDL_CreateRGBSurfaceWithFormat(0, width, height, 24, SDL_PIXELFORMAT_RGB24);
    if (!picture)
        return false;
    for (int row = 0; row < height; row++)
        glReadPixels(0, height - 1 - row, width, 1, GL_RGB, GL_UNSIGNED_BYTE,
                     static_cast<char *>(picture->pixels) + row * picture->pitch);
    bool saved = SDL_SaveBMP(picture, path) == 0;
    SDL_FreeSurface(picture);
    return saved;
}
