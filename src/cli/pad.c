#include "cli/command.h"

#include "files/file.h"
#include "files/pad_file.h"
#include "report/json.h"
#include "vision/pad.h"

static ad_status pad(invocation *call, ad_error *error) {
    const char *out = nullptr, *size = nullptr;
    bool force = false;
    ad_pad_print print = {.size_m = AD_DEFAULT_PAD_SIZE_M};
    const command_option options[] = {
        {"out", "FILE", "write the pad to FILE: .pdf, .svg or .png", .text = &out},
        {"pad-size-m", "D", "the ring's outer diameter (default: 0.64)", .text = &size},
        {"paper", "NAME", "split a PDF across sheets of a4, a3 or letter", .text = &print.paper},
        {"force", nullptr, "replace FILE", .flag = &force},
        {},
    };
    AD_TRY(parse_options(call, options, error));
    if (!out) {
        return AD_FAIL(error, AD_BAD_INPUT, "pad needs --out FILE, such as --out pad.pdf");
    }
    AD_TRY(parse_number_option("pad-size-m", size, 0.02, 5, &print.size_m, error));
    AD_TRY(ad_check_replace(out, force, error));
    int pages = 0;
    AD_TRY(ad_write_pad(out, &print, &pages, error));
    if (call->json) {
        return ad_write_json(stdout,
                             json_pack("{s:i, s:o, s:f, s:s, s:i}", "format", AD_SUMMARY_FORMAT,
                                       "file", ad_json_text(out), "pad_size_m", print.size_m,
                                       "measure", "the black ring's outer diameter", "pages",
                                       pages),
                             error);
    }
    printf("Wrote %s. Print it at 100%%, with no scaling to fit, on matt paper.\n", out);
    if (pages > 1) {
        printf("Cut the %d sheets along their grey frames, and join them edge to edge.\n", pages);
    }
    printf("Measure the black ring's outer diameter, away from its gap: it should be %g mm.\n"
           "Give what you measure to detect as --pad-size-m. The gap points forward.\n",
           1000 * print.size_m);
    return AD_OK;
}

const command pad_command = {
    .name = "pad",
    .operands = "--out FILE",
    .summary = "Write the landing pad, to print at true size",
    .details = "For an office printer: aerodock pad --out pad.pdf --paper a4\n",
    .run = pad,
};
