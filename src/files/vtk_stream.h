// The words and arrays of a legacy VTK file, in text or binary, for flow_vtk.c.
#ifndef AD_FILES_VTK_STREAM_H
#define AD_FILES_VTK_STREAM_H

#include "aerodock/status.h"

#include <stddef.h>

typedef struct ad_vtk_stream {
    const char *at, *end; // a zero byte follows the content
    bool binary;
} ad_vtk_stream;

// A line of keywords. Words beyond `count` are empty.
typedef struct ad_vtk_line {
    int count;
    char words[5][64];
} ad_vtk_line;

// The next line that is not blank. Its count is 0 at the end of the file.
ad_vtk_line ad_vtk_next_line(ad_vtk_stream *stream);

// Whether this is the next line's first word, in any case. Does not move on.
bool ad_vtk_comes_next(ad_vtk_stream stream, const char *keyword);

// Moves past the end of the present line, whatever it holds.
void ad_vtk_pass_line(ad_vtk_stream *stream);

// Reads a count of things that the file holds.
ad_status ad_vtk_count(const char *text, size_t *count, ad_error *error);

typedef struct ad_vtk_array {
    double *values; // release with free(), even after a failure
    size_t count;
} ad_vtk_array;

// Reads values of a type such as "float" into `array`, or passes them if it is nullptr. Passes
// their METADATA.
ad_status ad_vtk_read_array(ad_vtk_stream *stream, const char *type, size_t tuples,
                            size_t components, ad_vtk_array *array, ad_error *error);

#endif
