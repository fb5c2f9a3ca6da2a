#include "vision/shape.h"

#include "math/lanes.h"

#include <math.h>

// The pixels from `first` up to `end` hold everything within `reach` of `centre`.
typedef struct span {
    int first, end;
} span;

static span span_around(float centre, float reach, int size) {
    return (span){(int)clamp(centre - reach - 1, 0, size), (int)clamp(centre + reach + 2, 0, size)};
}

// How much of a pixel that lies `distance` from a strip's middle is inside the strip.
static float cover(float distance, float half_width) {
    return clamp(half_width - fabsf(distance) + 0.5f, 0, lesser(1, 2 * half_width));
}

static uint8_t tinted(uint8_t level, float tone, float opacity) {
    return (uint8_t)(level + opacity * (tone - level) + 0.5f);
}

void ad_paint_shape(ad_image *canvas, const ad_shape *shape) {
    const float unit = 0.5f * canvas->width;
    const float centre_x = (shape->u + 1) * unit, centre_y = (shape->v + 1) * unit;
    const float half_u = shape->half_u * unit, half_v = shape->half_v * unit;
    const float cosine = cosf(shape->angle_rad), sine = sinf(shape->angle_rad);
    const float reach_x = shape->round ? half_u : fabsf(cosine) * half_u + fabsf(sine) * half_v;
    const float reach_y = shape->round ? half_u : fabsf(sine) * half_u + fabsf(cosine) * half_v;
    const span columns = span_around(centre_x, reach_x, canvas->width);
    const span rows = span_around(centre_y, reach_y, canvas->height);
    const float solid = 1 - shape->clearness, tone = 255 * shape->tone;
    for (int y = rows.first; y < rows.end; y++) {
        uint8_t *row = canvas->pixels + (size_t)y * canvas->width;
        const float dy = y + 0.5f - centre_y;
        if (shape->round) {
#pragma omp simd
            for (int x = columns.first; x < columns.end; x++) {
                const float dx = x + 0.5f - centre_x;
                row[x] = tinted(row[x], tone, cover(sqrtf(dx * dx + dy * dy), half_u) * solid);
            }
            continue;
        }
#pragma omp simd
        for (int x = columns.first; x < columns.end; x++) {
            const float dx = x + 0.5f - centre_x;
            const float inside =
                cover(cosine * dx + sine * dy, half_u) * cover(cosine * dy - sine * dx, half_v);
            row[x] = tinted(row[x], tone, inside * solid);
        }
    }
}
