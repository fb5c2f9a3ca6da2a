// The geometry and velocities of a legacy VTK file, for flow_vtk.c.
#ifndef AD_FILES_VTK_DATASET_H
#define AD_FILES_VTK_DATASET_H

#include "files/file.h"
#include "files/vtk_stream.h"

// The data on the points, or that on the cells.
typedef struct ad_vtk_data {
    size_t count;
    ad_vtk_array velocity;
    int rank;              // of its name, among ad_velocity_names
    char vectors[256];     // the names of all arrays of three components
    ad_vtk_array parts[3]; // a velocity given as three scalars
    ad_vtk_array valid;    // ParaView's mask of the points that it could sample
    ad_vtk_array ghosts;   // flags, among them those of hidden points and cells
} ad_vtk_data;

typedef struct ad_vtk_dataset {
    // A grid has dimensions, and points, ticks along each axis, or an origin and a spacing.
    size_t dimensions[3];
    ad_vtk_array points, ticks[3];
    double origin[3], spacing[3];
    // Without offsets, each cell's list of points follows its length.
    ad_vtk_array offsets, connectivity, cell_types;
    ad_vtk_data on_points, on_cells;
} ad_vtk_dataset;

// Call ad_vtk_free() afterwards, whatever the status.
ad_status ad_vtk_read(ad_bytes bytes, ad_vtk_dataset *dataset, ad_error *error);

void ad_vtk_free(ad_vtk_dataset *dataset);

#endif
