/* One command's arguments, help and complaints. */
#include "cli/command.h"

#include "base/spelling.h"
#include "render/whole_file.h"
#include "scene/inputs.h"
#include "scene/model_file.h"
#include "scene/text.h"

#include <getopt.h>
#include <stdlib.h>
#include <string.h>

#define FIRST_OPTION 256
#define OPERAND 1 /* what getopt gives for one */

static int option_count(const cli_command *command) {
    int count = 0;
    while (count < CLI_MAX_OPTIONS && command->options[count].name)
        count++;
    return count;
}

const char *cli_value(const cli_arguments *arguments, const char *option) {
    for (int32_t i = arguments->given_count - 1; i >= 0; i--)
        if (strcmp(arguments->given[i].option->name, option) == 0)
            return arguments->given[i].value;
    return NULL;
}

int32_t cli_values(const cli_arguments *arguments, const char *option, const char *values[CLI_MAX_GIVEN]) {
    int32_t count = 0;
    for (int32_t i = 0; i < arguments->given_count; i++)
        if (strcmp(arguments->given[i].option->name, option) == 0)
            values[count++] = arguments->given[i].value;
    return count;
}

bool cli_number(const cli_arguments *arguments, const char *option, double low, double high, double *number) {
    const char *text = cli_value(arguments, option);
    if (!text)
        return true;
    char *end;
    double value = strtod(text, &end);
    if (end == text || *end || !(value >= low && value <= high)) {
        cli_bad_usage(arguments->command, "--%s needs a number from %g to %g, not \"%s\"", option, low, high,
                      text);
        return false;
    }
    *number = value;
    return true;
}

void cli_say(const char *format, ...) {
    va_list values;
    va_start(values, format);
    text_line line = text_format(format, values);
    va_end(values);
    puts(line.text);
}

int cli_bad_input(const flinch_error *error) {
    (void)fprintf(stderr, "flinch: %s\n", error->message);
    return CLI_BAD_INPUT;
}

int cli_bad_usage(const cli_command *command, const char *format, ...) {
    va_list values;
    va_start(values, format);
    text_line line = text_format(format, values);
    va_end(values);
    (void)fprintf(stderr, "flinch: %s (see flinch %s%s--help)\n", line.text, command ? command->name : "",
                  command ? " " : "");
    return CLI_BAD_USAGE;
}

flinch_status cli_check_output(const char *output, flinch_error *error) {
    if (output && inputs_include(output))
        return FAIL(error, FLINCH_CANNOT_WRITE, "%s: will not overwrite an input", output);
    return output ? whole_file_check(output, error) : FLINCH_OK;
}

static int print_help(const cli_command *command) {
    printf("Usage: flinch %s%s%s [options]\n\n%s.\n\nOptions:\n", command->name, command->operand ? " " : "",
           command->operand ? command->operand : "", command->summary);
    for (int i = 0; i < option_count(command); i++) {
        const cli_option *option = &command->options[i];
        printf("  --%s %-*s %s\n", option->name, max_i(20 - (int)strlen(option->name), 0),
               option->value ? option->value : "", option->help);
    }
    printf("  --%-21s %s\n", "help", "show this text");
    if (command->details)
        printf("\n%s\n", command->details);
    return CLI_DONE;
}

/* -o stands for --output, where there is one. */
static int short_output(const cli_command *command) {
    for (int i = 0; i < option_count(command); i++)
        if (strcmp(command->options[i].name, "output") == 0)
            return FIRST_OPTION + i;
    return 0;
}

static int refuse_option(const cli_command *command, const char *word) {
    if (optopt >= FIRST_OPTION) {
        const cli_option *option = &command->options[optopt - FIRST_OPTION];
        return cli_bad_usage(command, "--%s %s", option->name,
                             option->value ? "needs a value" : "takes no value");
    }
    spelling search = {.wanted = word + strspn(word, "-")};
    spelling_offer(&search, "help");
    for (int i = 0; i < option_count(command); i++)
        spelling_offer(&search, command->options[i].name);
    return cli_bad_usage(command, "unknown option %s; the nearest is --%s", word, search.nearest);
}

static bool take_operand(cli_arguments *arguments, const char *word) {
    if (arguments->operand || !arguments->command->operand) {
        cli_bad_usage(arguments->command, "unexpected argument \"%s\"", word);
        return false;
    }
    arguments->operand = word;
    return true;
}

int cli_run_command(const cli_command *command, int argc, char **argv) {
    struct option options[CLI_MAX_OPTIONS + 2] = {{"help", no_argument, NULL, 'h'}};
    for (int i = 0; i < option_count(command); i++)
        options[i + 1] = (struct option){command->options[i].name,
                                         command->options[i].value ? required_argument : no_argument, NULL,
                                         FIRST_OPTION + i};
    cli_arguments arguments = {.command = command};
    int output = short_output(command);
    optind = opterr = 0;
    for (int at = 1, found; (found = getopt_long(argc, argv, output ? "-ho:" : "-h", options, NULL)) != -1;
         at = optind) {
        found = found == 'o' ? output : found;
        optopt = optopt == 'o' ? output : optopt;
        if (found == 'h')
            return print_help(command);
        if (arguments.given_count == CLI_MAX_GIVEN)
            return cli_bad_usage(command, "over the limit of %d options", CLI_MAX_GIVEN);
        if (found >= FIRST_OPTION)
            arguments.given[arguments.given_count++] =
                (cli_given){&command->options[found - FIRST_OPTION], optarg ? optarg : ""};
        else if (found != OPERAND)
            return refuse_option(command, argv[at]);
        else if (!take_operand(&arguments, optarg))
            return CLI_BAD_USAGE;
    }
    for (; optind < argc; optind++)
        if (!take_operand(&arguments, argv[optind]))
            return CLI_BAD_USAGE;
    if (!arguments.operand && command->operand && command->operand[0] != '[')
        return cli_bad_usage(command, "%s needs a %s", command->name, command->operand);
    model_file_allow_folder(cli_value(&arguments, "asset-folder"));
    return command->run(&arguments);
}
