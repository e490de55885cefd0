/* The commands of `flinch`. Each is a file that defines one cli_command, and a row in commands.c. */
#ifndef FLINCH_APP_COMMAND_H
#define FLINCH_APP_COMMAND_H

#include "base/error.h"

#ifdef __cplusplus
extern "C" {
#endif

#define CLI_MAX_OPTIONS 24 /* that a command has */
#define CLI_MAX_GIVEN 1024 /* on a command line */

enum {
    CLI_DONE = 0,
    CLI_BAD_INPUT = 1,
    CLI_BAD_USAGE = 2
};

typedef struct cli_option {
    const char *name;  /* without the dashes */
    const char *value; /* what --help calls its value, such as "FILE"; NULL if it takes none */
    const char *help;
} cli_option;

/* For each command that reads models. cli_run_command applies it. */
#define CLI_ASSET_FOLDER_OPTION                                                                              \
    { "asset-folder", "DIR", "read buffers and textures in DIR, not only in the model's folder" }

typedef struct cli_arguments cli_arguments;

typedef struct cli_command {
    const char *name;
    const char *operand; /* "SCENE"; "[MODEL]" if it may be left out; NULL if there is none */
    const char *summary;
    const char *details; /* more for --help, such as examples; may be NULL */
    cli_option options[CLI_MAX_OPTIONS];
    int (*run)(const cli_arguments *arguments); /* returns the exit status */
} cli_command;

typedef struct cli_given {
    const cli_option *option;
    const char *value;
} cli_given;

struct cli_arguments {
    const cli_command *command;
    const char *operand; /* or NULL */
    cli_given given[CLI_MAX_GIVEN];
    int32_t given_count;
};

/* The option's last value, "" for one that takes none, or NULL if it was not given. */
const char *cli_value(const cli_arguments *arguments, const char *option);
/* Writes every value of an option that may be repeated, and returns how many. */
int32_t cli_values(const cli_arguments *arguments, const char *option, const char *values[CLI_MAX_GIVEN]);
/* Leaves `number` alone if the option was not given. False means bad usage, which has been reported. */
bool cli_number(const cli_arguments *arguments, const char *option, double low, double high, double *number);

/* Prints one line. Names come from users' files, so their control characters are kept from the terminal. */
PRINTF_LIKE(1, 2) void cli_say(const char *format, ...);

/* Each prints one line on standard error, and returns the exit status. */
int cli_bad_input(const flinch_error *error);
PRINTF_LIKE(2, 3) int cli_bad_usage(const cli_command *command, const char *format, ...);

/* Call it once the inputs are loaded, and before long work. It refuses a path that cannot be written, or that
 * is a file which the command has read, under any name. NULL passes. */
flinch_status cli_check_output(const char *output, flinch_error *error);

/* The whole program. */
int cli_main(int argc, char **argv);
/* Parses what follows the command's name, which is `argv[0]`, and runs the command or prints its help. */
int cli_run_command(const cli_command *command, int argc, char **argv);

#ifdef __cplusplus
}
#endif
#endif
