/* Plays each take, and keeps what it does to the nodes and blend shapes as straight keys. */
#include "fbx/importer/importer.h"

/* Keys at least as close as film's frames were baked. Any wider span is filled, since angles do not turn
 * straight. */
#define BAKED_SPAN (1 / 23.0)
#define FILL_RATE 60
/* Where a curve strays from straight by this share of its reach, keys are added, down to this span. */
#define STRAYING 0.005
#define SHORTEST_SPAN (1 / 200.0)
/* How long a stepped key's jump takes. */
#define JUMP 1e-4

typedef struct take {
    fbx *doc;
    double start, stop;
    double *times; /* those of the node in hand */
    int64_t count, room;
} take;

static void add_time(take *self, double time) {
    if (self->count == self->room) {
        double *more = TAKE_UNSET(self->doc->load, double, 2 * self->room + 256);
        if (!more)
            return;
        self->times = self->count ? memcpy(more, self->times, (size_t)self->count * sizeof *more) : more;
        self->room = 2 * self->room + 256;
    }
    self->times[self->count++] = fmin(fmax(time, self->start), self->stop);
}

static void halve_while_curved(take *self, const fbx_curve *curve, double from, double to, double tolerance) {
    double middle = (from + to) / 2, start = flinch_fbx_curve_at(curve, from),
           end = flinch_fbx_curve_at(curve, to), off = 0;
    for (int quarter = 1; quarter < 4; quarter += 2)
        off += fabs(flinch_fbx_curve_at(curve, from + (to - from) * quarter / 4) - start -
                    (end - start) * quarter / 4);
    if (off <= 2 * tolerance || to - from < SHORTEST_SPAN || failed(self->doc->load))
        return;
    add_time(self, middle);
    halve_while_curved(self, curve, from, middle, tolerance);
    halve_while_curved(self, curve, middle, to, tolerance);
}

static void add_curve_times(take *self, const fbx_curve *curve, fbx_property property) {
    /* What is never worth a key: degrees, percent, a scale's share, or half a millimetre. */
    bool is_length =
        property == PROPERTY_TRANSLATION || (property > PROPERTY_SCALE && property < PROPERTY_PRE_ROTATION);
    double unseen = is_length ? 5e-4 / (double)self->doc->unit : property == PROPERTY_SCALE ? 2e-3 : 0.25;
    double reach = 0;
    for (int32_t key = 1; key < curve->count; key++)
        reach = fmax(reach, fabs(curve->keys[key].value - curve->keys[0].value));
    if (flinch_fbx_curve_runs_on(curve))
        add_time(self, self->stop);
    for (const fbx_key *key = curve->keys; key < curve->keys + curve->count; key++) {
        add_time(self, key->time);
        if (flinch_fbx_key_steps(key) && key + 1 < curve->keys + curve->count && key[1].value != key->value) {
            add_time(self, key->time + JUMP);
            add_time(self, key[1].time - JUMP);
        } else if (key + 1 < curve->keys + curve->count) {
            halve_while_curved(self, curve, key->time, key[1].time, fmax(STRAYING * reach, unseen));
        }
    }
}

/* `only` may be PROPERTY_COUNT, for all. */
static void add_object_times(take *self, const fbx_object *object, fbx_property only) {
    for (const fbx_drive *drive = object->drives; drive; drive = drive->next) {
        if (only != PROPERTY_COUNT && drive->property != only)
            continue;
        add_time(self, self->start);
        for (int axis = 0; axis < 3; axis++)
            add_curve_times(self, &drive->curves[axis], drive->property);
        for (const fbx_drive *weight = drive->layer.object->drives; weight; weight = weight->next)
            add_curve_times(self, &weight->curves[0], weight->property);
    }
}

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Sorts the times, drops repeats and fills the gaps. Gives them as a clip has them, or NULL if there are
 * none. */
static float *settle_times(take *self) {
    if (self->count == 0 || failed(self->doc->load))
        return NULL;
    qsort(self->times, (size_t)self->count, sizeof *self->times, ascending);
    int64_t distinct = 1;
    for (int64_t i = 1; i < self->count; i++)
        if (self->times[i] > self->times[distinct - 1] + JUMP / 10)
            self->times[distinct++] = self->times[i];
    self->count = distinct;
    for (int64_t i = 1; i < distinct; i++) {
        double from = self->times[i - 1], span = self->times[i] - from;
        int32_t steps = span > BAKED_SPAN ? (int32_t)ceil(span * FILL_RATE - 0.05) : 1;
        for (int32_t step = 1; step < steps && !failed(self->doc->load); step++)
            add_time(self, from + span * step / steps);
    }
    qsort(self->times, (size_t)self->count, sizeof *self->times, ascending);
    float *times = TAKE(self->doc->load, float, self->count);
    for (int64_t i = 0; times && i < self->count; i++)
        times[i] = (float)(self->times[i] - self->start);
    return times;
}

static float *choose_node_times(take *self, int32_t index) {
    const fbx_node *nodes = self->doc->nodes, *node = &nodes[index];
    self->count = 0;
    add_object_times(self, node->model, PROPERTY_COUNT);
    if (node->helper || node->inheritance == INHERITS_ALL_BUT_PARENTS)
        for (int32_t above = node->parent; above > 0; above = node->helper ? nodes[above].parent : 0)
            add_object_times(self, nodes[above].model, PROPERTY_SCALE);
    return settle_times(self);
}

static flinch_track *add_tracks(const take *self, draft_clip *clip, int32_t node, const float *times) {
    flinch_track *three = clip->tracks + clip->track_count;
    for (flinch_channel channel = 0; channel <= FLINCH_CHANNEL_SCALE; channel++)
        clip->tracks[clip->track_count++] =
            (flinch_track){.joint = node,
                           .channel = channel,
                           .key_count = (int32_t)self->count,
                           .times = times,
                           .values = TAKE(self->doc->load, float,
                                          self->count *(channel == FLINCH_CHANNEL_ROTATION ? 4 : 3))};
    return three;
}

static void write_keys(const flinch_track *three, int64_t key, flinch_transform local) {
    ((vec3 *)three[FLINCH_CHANNEL_TRANSLATION].values)[key] = local.translation;
    ((quat *)three[FLINCH_CHANNEL_ROTATION].values)[key] = local.rotation;
    ((vec3 *)three[FLINCH_CHANNEL_SCALE].values)[key] = local.scale;
}

static void keep_one_key_if_still(flinch_track *track) {
    size_t width = track->channel == FLINCH_CHANNEL_ROTATION ? 4 : 3, same = width;
    while (same < width * (size_t)track->key_count && track->values[same] == track->values[same - width])
        same++;
    track->key_count = same == width * (size_t)track->key_count ? 1 : track->key_count;
}

static void play_node(take *self, int32_t node, draft_clip *clip) {
    const float *times = choose_node_times(self, node);
    if (!times)
        return;
    int32_t helper = self->doc->nodes[node].helper;
    flinch_track *own = add_tracks(self, clip, node, times),
                 *helpers = helper ? add_tracks(self, clip, helper, times) : NULL;
    if (failed(self->doc->load))
        return;
    for (int64_t key = 0; key < self->count; key++) {
        flinch_transform above = transform_identity();
        write_keys(own, key, flinch_fbx_local_at(self->doc, node, self->times[key], &above));
        if (helpers)
            write_keys(helpers, key, above);
    }
    while (own < clip->tracks + clip->track_count)
        keep_one_key_if_still(own++);
}

static void play_shape(take *self, int32_t morph) {
    draft *file = self->doc->file;
    const fbx_shape *shape = &self->doc->shapes[morph];
    self->count = 0;
    add_object_times(self, shape->channel, PROPERTY_DEFORM_PERCENT);
    const float *times = settle_times(self);
    float *weights = times ? TAKE(self->doc->load, float, self->count) : NULL;
    if (!weights)
        return;
    for (int64_t key = 0; key < self->count; key++)
        weights[key] =
            flinch_fbx_shape_weight(shape, flinch_fbx_vector_at(shape->channel, PROPERTY_DEFORM_PERCENT,
                                                                v3(shape->rest, 0, 0), self->times[key])
                                               .x);
    file->morph_tracks[file->morph_track_count++] = (flinch_morph_track){.clip = file->clip_count,
                                                                         .first_morph = morph,
                                                                         .morph_count = 1,
                                                                         .key_count = (int32_t)self->count,
                                                                         .times = times,
                                                                         .values = weights};
}

/* A take that moves nothing makes no clip. */
static void play_take(take *self, const fbx_object *object) {
    fbx *doc = self->doc;
    draft *file = doc->file;
    draft_clip *clip = &file->clips[file->clip_count];
    *clip = (draft_clip){.name = fbx_string(doc->load, object->name),
                         .duration = (float)(self->stop - self->start),
                         .tracks = TAKE(doc->load, flinch_track, 3 * file->node_count)};
    int32_t morph_tracks = file->morph_track_count;
    for (int32_t node = 1; node < doc->model_count && !failed(doc->load); node++)
        play_node(self, node, clip);
    for (int32_t morph = 0; morph < file->morph_count && !failed(doc->load); morph++)
        play_shape(self, morph);
    file->clip_count += clip->track_count > 0 || file->morph_track_count > morph_tracks;
}

static void add_helper(fbx *doc, int32_t node) {
    draft *file = doc->file;
    size_t size = strlen(file->nodes[node].name) + sizeof "_unscaled";
    char *name = TAKE(doc->load, char, size);
    if (!name)
        return;
    (void)snprintf(name, size, "%s_unscaled", file->nodes[node].name);
    doc->nodes[node].helper = file->node_count;
    file->nodes[file->node_count] = (draft_node){.name = name, .parent = file->nodes[node].parent};
    file->nodes[node].parent = file->node_count++;
}

/* Looks at each key of each scale, for the nodes below it. */
static void add_helpers(take *self) {
    fbx *doc = self->doc;
    for (int32_t node = 1; node < doc->model_count && !failed(doc->load); node++) {
        const fbx_node *own = &doc->nodes[node];
        if (own->helper || own->inheritance == INHERITS_AS_MATRIX)
            continue;
        self->count = 0;
        add_time(self, self->start);
        for (int32_t above = own->parent; above > 0; above = doc->nodes[above].parent)
            for (const fbx_drive *drive = doc->nodes[above].model->drives; drive; drive = drive->next)
                for (int axis = 0; axis < 3 && drive->property == PROPERTY_SCALE; axis++)
                    for (int32_t key = 1; key < drive->curves[axis].count; key++) {
                        const fbx_key *keys = drive->curves[axis].keys;
                        if (fabs(keys[key].value - keys[0].value) > 1e-4 * fabs(keys[0].value))
                            add_time(self, keys[key].time);
                    }
        for (int64_t i = 0; i < self->count && !own->helper; i++)
            if (flinch_fbx_needs_helper(doc, node, self->times[i]))
                add_helper(doc, node);
    }
}

static bool select_take(take *self, const fbx_object *object) {
    if (!is_text(object->record->name, "AnimationStack") ||
        !flinch_fbx_select_take(&self->doc->records, object, &self->start, &self->stop))
        return false;
    return self->stop - self->start <= (double)FLINCH_MAX_CLIP_SECONDS ||
           REFUSE(self->doc->load, FLINCH_OVER_LIMIT, "a take is longer than the limit of a week");
}

static void set_rest(fbx *doc) {
    for (int32_t i = 0; i < doc->records.object_count; i++)
        doc->records.objects[i].drives = NULL;
    for (int32_t node = 1; node < doc->model_count; node++)
        doc->file->nodes[node].local =
            flinch_fbx_local_at(doc, node, 0, &doc->file->nodes[doc->nodes[node].helper].local);
}

bool flinch_fbx_read_takes(fbx *doc) {
    const fbx_object *objects = doc->records.objects, *end = objects + doc->records.object_count;
    take self = {.doc = doc};
    int64_t take_count = 0;
    bool may_need_helpers = false;
    for (int32_t node = 1; node < doc->model_count; node++)
        may_need_helpers |= doc->nodes[node].inheritance != INHERITS_AS_MATRIX && doc->nodes[node].parent > 0;
    add_helpers(&self);
    for (const fbx_object *object = objects; object < end; object++) {
        take_count += is_text(object->record->name, "AnimationStack");
        if (may_need_helpers && select_take(&self, object))
            add_helpers(&self);
    }
    doc->file->clips = TAKE(doc->load, draft_clip, take_count);
    doc->file->morph_tracks = TAKE(doc->load, flinch_morph_track, take_count * doc->file->morph_count);
    for (const fbx_object *object = objects; object < end && !failed(doc->load); object++)
        if (select_take(&self, object))
            play_take(&self, object);
    set_rest(doc);
    return !failed(doc->load);
}
