// A list of parts as a spreadsheet saves it. Its headings are the keys of a part, each with any
// unit: "Mass (g)", "x_mm".
#ifndef AD_FILES_PARTS_TABLE_H
#define AD_FILES_PARTS_TABLE_H

#include "core/notes.h"
#include "design/mass_properties.h"

ad_status ad_read_parts_table(const char *path, ad_parts *parts, ad_notes *notes, ad_error *error);

#endif
