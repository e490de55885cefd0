/* The table of commands. */
#include "base/spelling.h"
#include "cli/command.h"

#include <errno.h>
#include <signal.h>
#include <string.h>

extern const cli_command bench_command;
extern const cli_command cook_command;
extern const cli_command demo_command;
extern const cli_command init_command;
extern const cli_command inspect_command;
extern const cli_command montage_command;
extern const cli_command run_command;
extern const cli_command schema_command;
extern const cli_command studio_command;

static const cli_command *const commands[] = {
    &demo_command,   &inspect_command, &init_command,  &run_command,    &montage_command,
    &studio_command, &cook_command,    &bench_command, &schema_command, NULL,
};

static int print_help(FILE *stream, int status) {
    (void)fputs("Flinch makes a skinned character react to being hit.\n\nUsage: flinch COMMAND [options]\n\n",
                stream);
    for (const cli_command *const *command = commands; *command; command++)
        (void)fprintf(stream, "  %s %-*s %s\n", (*command)->name, 23 - (int)strlen((*command)->name),
                      (*command)->operand ? (*command)->operand : "", (*command)->summary);
    (void)fputs(
        "\n`flinch COMMAND --help` lists a command's options, and `flinch --version` prints the version.\n"
        "Exit status: 0 done, 1 bad input, 2 bad usage.\n",
        stream);
    return status;
}

static int dispatch(int argc, char **argv) {
    if (argc < 2)
        return print_help(stderr, CLI_BAD_USAGE);
    if (strcmp(argv[1], "--version") == 0) {
        printf("flinch %s\n", flinch_version());
        return CLI_DONE;
    }
    bool help = strcmp(argv[1], "help") == 0 || strcmp(argv[1], "--help") == 0 || strcmp(argv[1], "-h") == 0;
    if (help && argc == 2)
        return print_help(stdout, CLI_DONE);
    spelling search = {.wanted = argv[help ? 2 : 1]};
    spelling_offer(&search, "help");
    for (const cli_command *const *command = commands; *command; command++) {
        if (strcmp((*command)->name, search.wanted) == 0)
            return help ? cli_run_command(*command, 2, (char *[]){argv[2], "--help", NULL})
                        : cli_run_command(*command, argc - 1, argv + 1);
        spelling_offer(&search, (*command)->name);
    }
    return cli_bad_usage(NULL, "unknown command \"%s\"; the nearest is \"%s\"", search.wanted,
                         search.nearest);
}

int cli_main(int argc, char **argv) {
    (void)signal(SIGXFSZ, SIG_IGN); /* a write past the size limit then fails, and its draft is removed */
    int status = dispatch(argc, argv);
    if (status != CLI_DONE || (fflush(stdout) == 0 && !ferror(stdout)))
        return status;
    flinch_error error;
    error_write(&error, FLINCH_CANNOT_WRITE, "cannot write the output: %s", strerror(errno ? errno : EIO));
    return cli_bad_input(&error);
}
