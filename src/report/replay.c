#include "report/replay.h"

#include "core/text.h"
#include "files/file.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

static void add_word(ad_command_line *line, const char *argument) {
    bool is_plain = *argument != '\0';
    for (const char *c = argument; *c; c++) {
        is_plain &= isalnum((unsigned char)*c) || strchr("_-+=.,/:", *c);
    }
    const char *quote = is_plain ? "" : "'";
    ad_append(line->text, sizeof line->text, "%s", quote);
    for (const char *c = argument; *c; c++) {
        ad_append(line->text, sizeof line->text, "%s%c", *c == '\'' ? "'\\'" : "", *c);
    }
    ad_append(line->text, sizeof line->text, "%s", quote);
}

ad_command_line ad_start_command(const char *program) {
    ad_command_line line = {""};
    add_word(&line, program);
    return line;
}

void ad_add_argument(ad_command_line *line, const char *argument) {
    ad_append(line->text, sizeof line->text, " ");
    add_word(line, argument);
}

ad_command_line ad_replay_command(const ad_replay_plan *replay, int variant, uint64_t episode) {
    ad_command_line line = replay->start;
    char name[AD_KEY_SIZE] = "";
    if (variant >= 0) {
        ad_append(line.text, sizeof line.text, " --variant %d", variant);
        ad_append(name, sizeof name, "variant-%d-", variant);
    }
    ad_append(line.text, sizeof line.text, " --episode %" PRIu64 " --out", episode);
    ad_append(name, sizeof name, "episode-%" PRIu64, episode);
    char folder[PATH_MAX];
    ad_error unused;
    ad_add_argument(&line,
                    ad_join_path(folder, replay->folder, name, &unused) == AD_OK ? folder : name);
    return line;
}
