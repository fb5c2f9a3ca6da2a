#include "campaign/fingerprint.h"

#include "core/error.h"
#include "core/hash.h"
#include "files/scenario_writer.h"

#include <link.h>
#include <stdlib.h>
#include <string.h>

// The linker's name for the header of the program or library that holds this code.
// NOLINTNEXTLINE(bugprone-reserved-identifier)
[[gnu::visibility("hidden")]] extern const char __ehdr_start[];

// The notes hold the linker's --build-id.
uint64_t ad_build_fingerprint(void) {
    const ElfW(Ehdr) *header = (const void *)__ehdr_start;
    const ElfW(Phdr) *segments = (const void *)(__ehdr_start + header->e_phoff);
    uint64_t hash = AD_EMPTY_HASH;
    ElfW(Addr) base = 0;
    for (const ElfW(Phdr) *each = segments; each < segments + header->e_phnum; each++) {
        if (each->p_type == PT_LOAD && each->p_offset == 0) {
            base = each->p_vaddr;
        } else if (each->p_type == PT_NOTE) {
            hash = ad_hash(hash, __ehdr_start + (each->p_vaddr - base), each->p_memsz);
        }
    }
    return hash;
}

ad_status ad_fingerprint(const ad_scenario *scenario, uint64_t *fingerprint, ad_error *error) {
    char *text;
    AD_TRY(ad_scenario_text(scenario, "", AD_NO_COPIES, &text, error));
    *fingerprint = ad_hash(ad_build_fingerprint(), text, strlen(text));
    free(text);
    return AD_OK;
}
