#include "cli/command.h"

#include "files/scenario_writer.h"
#include "report/json.h"

#include <stdlib.h>
#include <string.h>

// An item of a list has no default: it starts as zeros.
static void add_rows(json_t *rows, const ad_setting *group, const void *defaults) {
    for (const ad_param *row = group->param.fields; row->key; row++) {
        const ad_setting field = ad_field_of(group, row);
        const bool is_group = row->type == AD_PARAM_GROUP;
        json_array_append_new(
            rows,
            json_pack("{s:s, s:s, s:s, s:s}", "key", field.key, "default",
                      defaults && !is_group ? ad_value_label(&field, defaults).text : "", "values",
                      is_group ? "" : ad_describe_values(row).text, "help", row->help));
        if (is_group) {
            add_rows(rows, &field, defaults);
        } else if (row->type == AD_PARAM_LIST) {
            const ad_setting item = ad_item_of(&field, 0);
            add_rows(rows, &item, nullptr);
        }
    }
}

static json_t *columns_of(const ad_column *columns) {
    json_t *rows = json_array();
    for (; columns->name; columns++) {
        json_array_append_new(
            rows, json_pack("{s:s, s:s}", "column", columns->name, "help", columns->help));
    }
    return rows;
}

static json_t *describe(const ad_mission *mission) {
    void *defaults = calloc(1, mission->settings_size);
    if (!defaults) {
        return nullptr;
    }
    mission->defaults(defaults);
    json_t *rows = json_array();
    const ad_setting root = ad_root_setting(mission->params);
    add_rows(rows, &root, defaults);
    free(defaults);
    return json_pack("{s:o, s:o, s:o, s:o}", "settings", rows, "start", columns_of(mission->starts),
                     "metrics", columns_of(mission->metrics), "trace", columns_of(mission->trace));
}

static void print_cell(const char *text, bool is_code) {
    const char *mark = is_code && *text ? "`" : "";
    printf("| %s", mark);
    for (; *text; text++) {
        printf("%s%c", *text == '|' ? "\\" : "", *text);
    }
    printf("%s ", mark);
}

// Each row is an object with the same keys, which head the columns.
static void print_table(json_t *rows) {
    const char *heading = nullptr;
    json_t *cell = nullptr;
    json_object_foreach(json_array_get(rows, 0), heading, cell) {
        print_cell(heading, false);
    }
    puts("|");
    for (size_t i = 0; i < json_object_size(json_array_get(rows, 0)); i++) {
        fputs("|---", stdout);
    }
    puts("|");
    for (size_t i = 0; i < json_array_size(rows); i++) {
        json_object_foreach(json_array_get(rows, i), heading, cell) {
            print_cell(json_string_value(cell), !strstr("values help", heading));
        }
        puts("|");
    }
}

static void print_page(json_t *missions) {
    puts("# Settings and columns\n\n"
         "`aerodock settings` writes this page from the tables that the program itself reads. The\n"
         "defaults are the mission's own; `aerodock presets NAME` shows a preset's values. The\n"
         "start and metrics tables are the columns of `runs.csv`, and trace those of `trace.csv`.");
    const char *mission = nullptr;
    json_t *tables = nullptr;
    json_object_foreach(missions, mission, tables) {
        const char *title = nullptr;
        json_t *rows = nullptr;
        json_object_foreach(tables, title, rows) {
            printf("\n## %s: %s\n\n", mission, title);
            print_table(rows);
        }
    }
}

static ad_status settings(invocation *call, ad_error *error) {
    AD_TRY(parse_options(call, (command_option[]){{}}, error));
    ad_nearest nearest = {.typed = call->count > 0 ? call->words[0] : ""};
    json_t *missions = json_object();
    for (const ad_mission *const *mission = ad_missions; *mission; mission++) {
        ad_offer_name(&nearest, (*mission)->name);
        if (call->count == 0 || strcasecmp(nearest.typed, (*mission)->name) == 0) {
            json_object_set_new(missions, (*mission)->name, describe(*mission));
        }
    }
    if (json_object_size(missions) == 0) {
        json_decref(missions);
        return AD_FAIL(error, AD_BAD_INPUT, "unknown mission '%s'; did you mean '%s'?",
                       nearest.typed, nearest.name);
    }
    if (call->json) {
        return ad_write_json(stdout, missions, error);
    }
    print_page(missions);
    json_decref(missions);
    return AD_OK;
}

const command settings_command = {
    .name = "settings",
    .operands = "[MISSION]",
    .summary = "Describe every scenario key and output column, as Markdown",
    .max_operands = 1,
    .details = "To find a key: aerodock settings recovery | grep speed\n",
    .run = settings,
};
