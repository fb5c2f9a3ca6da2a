#include "files/output_set.h"

ad_status ad_check_set(const ad_output_set *set, ad_error *error) {
    for (const char *const *name = set->names; *name; name++) {
        char path[PATH_MAX];
        AD_TRY(ad_check_writable_in(set->folder, *name, error));
        AD_TRY(ad_join_path(path, set->folder, *name, error));
        AD_TRY(ad_check_replace(path, set->replaces, error));
    }
    return AD_OK;
}

ad_status ad_open_set(ad_output_set *set, ad_error *error) {
    AD_TRY(ad_check_set(set, error));
    for (int i = 0; set->names[i]; i++) {
        char path[PATH_MAX];
        AD_TRY(ad_join_path(path, set->folder, set->names[i], error));
        AD_TRY(ad_output_open(&set->files[i], path, error));
    }
    return AD_OK;
}

// The first file is replaced in one step and never absent: it may be the command's own input.
static ad_status move_into_place(ad_output_set *set, ad_error *error) {
    int count = 0;
    for (; set->names[count]; count++) {
        AD_TRY(set->files[count].stream ? ad_output_flush(&set->files[count], error) : AD_OK);
    }
    for (int i = count - 1; i > 0; i--) {
        AD_TRY(ad_remove_file(set->files[i].path, error));
    }
    for (int i = 0; i < count; i++) {
        AD_TRY(set->files[i].stream ? ad_output_place(&set->files[i], error) : AD_OK);
    }
    return AD_OK;
}

ad_status ad_close_set(ad_output_set *set, ad_status status, ad_error *error) {
    status = status == AD_OK ? move_into_place(set, error) : status;
    for (int i = 0; set->names[i]; i++) {
        ad_output_discard(&set->files[i]);
    }
    return status;
}
