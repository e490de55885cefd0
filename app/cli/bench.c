/* flinch bench: runs the benchmarks, and prints a table or JSON. */
#include "bench.h"

#include "base/spelling.h"
#include "cli/command.h"
#include "cli/progress.h"
#include "scene/model_file.h"
#include "scene/values.h"

#include <string.h>

#define USUAL_ROUNDS 15

static json_t *figure_json(double value) {
    return value == floor(value) ? json_integer((json_int_t)value) : number_json(value);
}

static bool print_json(const bench_run *run) {
    json_t *spreads = json_object();
    json_t *all = json_pack("{s:s, s:s?, s:i, s:i, s:i, s:i}", "simd", flinch_simd_name(), "physics",
                            run->physics, "joints", run->who->joint_count, "vertices",
                            flinch_mesh_data(run->who->info->mesh)->vertex_count, "bodies",
                            run->who->info->body_count, "rounds", run->rounds);
    for (const figure *one = run->figures; one < run->figures + run->figure_count; one++) {
        json_object_set_new(all, one->key, figure_json(one->value.median));
        json_object_set_new(spreads, one->key,
                            json_pack("[o, o]", figure_json(one->value.low), figure_json(one->value.high)));
    }
    json_object_set_new(all, "quartiles", spreads);
    bool written = all && json_dumpf(all, stdout, JSON_REAL_PRECISION(5)) == 0 && putchar('\n') != EOF;
    json_decref(all);
    return written;
}

static void print_row(const figure *one) {
    const spread *value = &one->value;
    int decimals = value->median >= 100 || value->median == 0 ? 0 : value->median >= 10 ? 1 : 2;
    char quartiles[64] = "";
    if (value->low < value->high)
        (void)snprintf(quartiles, sizeof quartiles, "%.*f to %.*f", decimals, value->low, decimals,
                       value->high);
    printf("%-33s %7.*f %-17s %-14s", one->label, decimals, value->median, one->unit, quartiles);
    if (one->compared_with)
        printf(" %5.2f x %s", one->ratio, one->compared_with);
    putchar('\n');
}

static void print_table(const bench_run *run, const char *name) {
    printf("%s: %d joints, %d vertices, %d bodies; %s kernels%s%s; %d rounds\n\n", name,
           run->who->joint_count, flinch_mesh_data(run->who->info->mesh)->vertex_count,
           run->who->info->body_count, flinch_simd_name(), run->physics ? ", " : "",
           run->physics ? run->physics : "", run->rounds);
    printf("%-33s %7s %-17s %s\n", "", "median", "", "quartiles");
    for (int32_t i = 0; i < run->figure_count; i++)
        print_row(&run->figures[i]);
}

static flinch_status measure(bench_run *run, const char *only) {
    int32_t count = 0;
    while (bench_group_at(count))
        count++;
    progress line = progress_start("Measuring");
    flinch_status status = FLINCH_OK;
    for (int32_t i = 0; i < count && status == FLINCH_OK; i++) {
        const bench_group *group = bench_group_at(i);
        if (only && strcmp(only, group->name) != 0)
            continue;
        progress_show(&line, (double)i / count);
        status = group->measure(run);
        if (status != FLINCH_OK)
            error_write(&run->error, status, "the %s benchmark failed: %s", group->name,
                        run->error.status == status ? run->error.message : flinch_status_name(status));
    }
    progress_clear(&line);
    return status;
}

static flinch_status measure_model(const cli_arguments *arguments, const flinch_model *model,
                                   bench_run *run) {
    const char *name = arguments->operand ? arguments->operand : "mannequin";
    subject who;
    run->who = &who;
    run->model = model;
    flinch_status status = subject_create(model, &who, &run->error);
    status = status == FLINCH_OK ? measure(run, cli_value(arguments, "only")) : status;
    if (status != FLINCH_OK)
        error_write(&run->error, status, "%s: %s", name, run->error.message);
    else if (!cli_value(arguments, "json"))
        print_table(run, name);
    else if (!print_json(run))
        status = FAIL(&run->error, FLINCH_CANNOT_WRITE, "cannot write the output");
    run->who = NULL;
    subject_free(&who);
    return status;
}

static bool check_group(const cli_arguments *arguments) {
    spelling search = {.wanted = cli_value(arguments, "only")};
    if (!search.wanted)
        return true;
    for (int32_t i = 0; bench_group_at(i); i++) {
        if (strcmp(bench_group_at(i)->name, search.wanted) == 0)
            return true;
        spelling_offer(&search, bench_group_at(i)->name);
    }
    cli_bad_usage(arguments->command, "unknown group \"%s\"; the nearest is \"%s\"", search.wanted,
                  search.nearest);
    return false;
}

static int bench(const cli_arguments *arguments) {
    double rounds = USUAL_ROUNDS;
    if (!cli_number(arguments, "rounds", 1, MAX_ROUNDS, &rounds) || !check_group(arguments))
        return CLI_BAD_USAGE;
    bench_run run = {.path = arguments->operand,
                     .asset_folder = cli_value(arguments, "asset-folder"),
                     .rounds = (int32_t)rounds};
    model_file file = {0};
    flinch_status status = model_file_load(arguments->operand, NULL, 0, NULL, &file, &run.error);
    status = status == FLINCH_OK ? measure_model(arguments, file.model, &run) : status;
    model_file_free(file);
    return status == FLINCH_OK ? CLI_DONE : cli_bad_input(&run.error);
}

const cli_command bench_command = {
    .name = "bench",
    .operand = "[MODEL]",
    .summary = "Measure poses, skinning, ragdolls and crowds",
    .details =
        "The groups are poses, skinning, montages, seams, reactions, contacts, ragdolls, crowds, threads,\n"
        "blast, loading and memory. With no MODEL, the mannequin is used. docs/performance.md describes each "
        "workload.",
    .options = {{"json", NULL, "print one JSON object"},
                {"only", "GROUP", "run one group"},
                {"rounds", "N", "samples of each workload; default 15"},
                CLI_ASSET_FOLDER_OPTION},
    .run = bench};
