#include "core/text_stream.h"

#include "core/error.h"

#include <stdlib.h>

ad_status ad_open_text(ad_text_stream *memory, ad_error *error) {
    *memory = (ad_text_stream){};
    memory->stream = open_memstream(&memory->text, &memory->size);
    return memory->stream ? AD_OK : AD_OUT_OF_MEMORY(error);
}

ad_status ad_close_text(ad_text_stream *memory, ad_status status, char **text, ad_error *error) {
    const bool failed = ferror(memory->stream);
    if ((fclose(memory->stream) != 0 || failed) && status == AD_OK) {
        status = AD_OUT_OF_MEMORY(error);
    }
    if (status != AD_OK) {
        free(memory->text);
    }
    *text = status == AD_OK ? memory->text : nullptr;
    return status;
}
