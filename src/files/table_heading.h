// Column headings and their units, for table.c.
#ifndef AD_FILES_TABLE_HEADING_H
#define AD_FILES_TABLE_HEADING_H

#include "files/table.h"

// Splits "X [ m ]", "Thrust (gf)", "mass in g" or "u_mps" into a name and a unit.
ad_table_column ad_read_heading(const char *written);

// Whether a cell holds just a unit, such as "m/s" or "[kg]". If so it becomes the column's.
bool ad_read_unit_cell(const char *cell, ad_table_column *column);

// Whether they are two units of one kind, and not two spellings of one unit.
bool ad_units_differ(const char *first, const char *second);

#endif
