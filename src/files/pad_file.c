#include "files/pad_file.h"

#include "core/error.h"
#include "files/file.h"
#include "files/image_codecs.h"
#include "vision/pad.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

// Lengths here are millimetres.
#define MARGIN 12.0
#define POINTS_PER_MM (72 / 25.4)
#define CAPTION "The black ring must measure %g mm across its outer edge. Its gap points forward."
enum { PNG_SIDE = 4096, MAX_PAGES = 400 };

typedef struct layout {
    double size, page_width, page_height;
    int columns, rows;
} layout;

static ad_status lay_out(const ad_pad_print *print, layout *to, ad_error *error) {
    static const struct {
        const char *name;
        double width, height;
    } papers[] = {{"a4", 210, 297}, {"a3", 297, 420}, {"letter", 215.9, 279.4}};
    const double size = 1000 * print->size_m;
    *to = (layout){size, size + 2 * MARGIN, size + 2 * MARGIN, 1, 1};
    if (!print->paper) {
        return AD_OK;
    }
    for (size_t i = 0; i < sizeof papers / sizeof *papers; i++) {
        if (strcasecmp(print->paper, papers[i].name) == 0) {
            *to = (layout){size, papers[i].width, papers[i].height,
                           (int)ceil(size / (papers[i].width - 2 * MARGIN)),
                           (int)ceil(size / (papers[i].height - 2 * MARGIN))};
            return to->columns * to->rows <= MAX_PAGES
                       ? AD_OK
                       : AD_FAIL(error, AD_BAD_INPUT, "that would take more than %d sheets",
                                 MAX_PAGES);
        }
    }
    return AD_FAIL(error, AD_BAD_INPUT, "unknown paper '%s'; expected a4, a3 or letter",
                   print->paper);
}

// Type that lets the caption fit across the page.
static double caption_size(const layout *page) {
    return fmin(3.5, page->page_width / 60);
}

// Neighbours of one tone share a path, or a hairline would show between them.
static bool ends_path(const ad_shape *shapes, int i, int count) {
    return i + 1 == count || shapes[i + 1].tone != shapes[i].tone || shapes[i].round;
}

static void write_svg(FILE *stream, const layout *page) {
    ad_shape shapes[AD_MAX_PAD_SHAPES];
    const int count = ad_pad_shapes(AD_PAD_TAG_COUNT, shapes);
    const double side = page->page_width;
    fprintf(stream,
            "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%gmm\" height=\"%gmm\" "
            "viewBox=\"0 0 %g %g\">\n<rect width=\"100%%\" height=\"100%%\" fill=\"#fff\"/>\n"
            "<g transform=\"translate(%g %g) scale(%g)\">\n<path d=\"",
            side, side, side, side, side / 2, side / 2, page->size / 2);
    for (int i = 0; i < count; i++) {
        const ad_shape *s = &shapes[i];
        const double r = s->half_u;
        if (s->round) {
            fprintf(stream, "M%g 0A%g %g 0 0 0 %g 0A%g %g 0 0 0 %g 0z", r, r, r, -r, r, r, r);
        } else {
            fprintf(stream, "M%.8g %.8gh%.8gv%.8gh%.8gz", s->u - r, s->v - s->half_v, 2 * r,
                    2 * s->half_v, -2 * r);
        }
        if (ends_path(shapes, i, count)) {
            fprintf(stream, "\" fill=\"%s\"/>\n%s", s->tone > 0 ? "#fff" : "#000",
                    i + 1 < count ? "<path d=\"" : "");
        }
    }
    fprintf(stream,
            "</g>\n<text x=\"%g\" y=\"%g\" font-family=\"sans-serif\" font-size=\"%g\" "
            "text-anchor=\"middle\">" CAPTION "</text>\n</svg>\n",
            side / 2, side - MARGIN / 2, caption_size(page), page->size);
}

// Sixteen Bezier arcs, which stray from a circle by less than a millionth of its radius.
static void write_pdf_circle(FILE *stream, double r) {
    const double step = M_PI / 8, handle = r * 4 / 3 * tan(step / 4);
    fprintf(stream, "%f 0 m\n", r);
    for (int i = 0; i < 16; i++) {
        const double c0 = cos(i * step), s0 = sin(i * step);
        const double c1 = cos((i + 1) * step), s1 = sin((i + 1) * step);
        fprintf(stream, "%f %f %f %f %f %f c\n", r * c0 - handle * s0, r * s0 + handle * c0,
                r * c1 + handle * s1, r * s1 - handle * c1, r * c1, r * s1);
    }
}

static void write_pdf_page(FILE *stream, const layout *page, int number) {
    ad_shape shapes[AD_MAX_PAD_SHAPES];
    const int count = ad_pad_shapes(AD_PAD_TAG_COUNT, shapes);
    const int column = number % page->columns, row = number / page->columns;
    const bool tiled = page->columns * page->rows > 1;
    const double width = page->page_width - 2 * MARGIN, height = page->page_height - 2 * MARGIN;
    fprintf(stream, "%f 0 0 %f 0 0 cm\nBT /F %f Tf %f %f Td (", POINTS_PER_MM, POINTS_PER_MM,
            caption_size(page), MARGIN, MARGIN / 2);
    if (tiled) {
        fprintf(stream, "Row %d, column %d. ", row + 1, column + 1);
    }
    fprintf(stream, CAPTION ") Tj ET\n0.7 G 0.1 w %f %f %f %f re W %s\n", page->size, MARGIN,
            MARGIN, width, height, tiled ? "S" : "n");
    fprintf(stream, "%f 0 0 %f %f %f cm\n", page->size / 2, -page->size / 2,
            MARGIN + (0.5 * page->columns - column) * width,
            MARGIN + (row + 1 - 0.5 * page->rows) * height);
    for (int i = 0; i < count; i++) {
        const ad_shape *s = &shapes[i];
        if (i == 0 || ends_path(shapes, i - 1, count)) {
            fprintf(stream, "%g g\n", s->tone);
        }
        if (s->round) {
            write_pdf_circle(stream, s->half_u);
        } else {
            fprintf(stream, "%.8f %.8f %.8f %.8f re\n", s->u - s->half_u, s->v - s->half_v,
                    2 * s->half_u, 2 * s->half_v);
        }
        fputs(ends_path(shapes, i, count) ? "f\n" : "", stream);
    }
}

// Objects 1 and 2 are the catalogue and the list of pages. Each page then has three: itself, its
// drawing, and that drawing's length.
static void write_pdf(FILE *stream, const layout *page) {
    const int pages = page->columns * page->rows, objects = 3 + 3 * pages;
    long places[3 + 3 * MAX_PAGES] = {};
    places[1] = fprintf(stream, "%%PDF-1.6\n");
    fputs("1 0 obj <</Type/Catalog/Pages 2 0 R/ViewerPreferences<</PrintScaling/None>>>> endobj\n",
          stream);
    places[2] = ftell(stream);
    fprintf(stream,
            "2 0 obj <</Type/Pages/Count %d/MediaBox[0 0 %f %f]/Resources<</Font<</F"
            "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>/Kids[",
            pages, page->page_width * POINTS_PER_MM, page->page_height * POINTS_PER_MM);
    for (int i = 0; i < pages; i++) {
        fprintf(stream, "%d 0 R ", 3 + 3 * i);
    }
    fputs("]>> endobj\n", stream);
    for (int i = 0, id = 3; i < pages; i++, id += 3) {
        places[id] = ftell(stream);
        fprintf(stream, "%d 0 obj <</Type/Page/Parent 2 0 R/Contents %d 0 R>> endobj\n", id,
                id + 1);
        places[id + 1] = ftell(stream);
        fprintf(stream, "%d 0 obj <</Length %d 0 R>> stream\n", id + 1, id + 2);
        const long start = ftell(stream);
        write_pdf_page(stream, page, i);
        const long length = ftell(stream) - start;
        fputs("\nendstream endobj\n", stream);
        places[id + 2] = ftell(stream);
        fprintf(stream, "%d 0 obj %ld endobj\n", id + 2, length);
    }
    const long table = ftell(stream);
    fprintf(stream, "xref\n0 %d\n0000000000 65535 f \n", objects);
    for (int id = 1; id < objects; id++) {
        fprintf(stream, "%010ld 00000 n \n", places[id]);
    }
    fprintf(stream, "trailer <</Size %d/Root 1 0 R>>\nstartxref\n%ld\n%%%%EOF\n", objects, table);
}

static ad_status write_png(FILE *stream, double size_m, ad_error *error) {
    ad_image canvas = {};
    AD_TRY(ad_paint_pad(PNG_SIDE, AD_PAD_TAG_COUNT, 255, &canvas, error));
    const ad_status status =
        ad_encode_png(&canvas, (uint32_t)lround(PNG_SIDE / size_m), stream, error);
    ad_free_image(&canvas);
    return status;
}

ad_status ad_write_pad(const char *path, const ad_pad_print *print, int *pages, ad_error *error) {
    const bool pdf = ad_has_extension(path, ".pdf"), svg = ad_has_extension(path, ".svg");
    if (!pdf && !svg && !ad_has_extension(path, ".png")) {
        return AD_FAIL(error, AD_BAD_INPUT, "%s: the name must end in .pdf, .svg or .png", path);
    }
    if (print->paper && !pdf) {
        return AD_FAIL(error, AD_BAD_INPUT, "%s: only a PDF can be split across sheets", path);
    }
    layout page;
    AD_TRY(lay_out(print, &page, error));
    *pages = page.columns * page.rows;
    ad_output output;
    AD_TRY(ad_output_open(&output, path, error));
    if (!pdf && !svg) {
        return ad_output_finish(&output, write_png(output.stream, print->size_m, error), error);
    }
    (pdf ? write_pdf : write_svg)(output.stream, &page);
    return ad_output_commit(&output, error);
}
