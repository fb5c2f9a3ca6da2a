#include "check.h"

#include "files/safetensors.h"

#include <stdlib.h>
#include <string.h>

static ad_error error;

static const float WEIGHTS[2][3] = {{1, 2, 3}, {4, 5, -6.5f}};
static const uint64_t STEPS = UINT64_MAX;
static const ad_tensor TENSORS[] = {
    {"bytes", AD_U8, 1, {3}, "abc"},
    {"nothing", AD_F32, 2, {0, 4}, nullptr},
    {"weights", AD_F32, 2, {2, 3}, WEIGHTS},
    {"steps", AD_U64, 0, {}, &STEPS},
};

static char *sample(size_t *size) {
    char *bytes = nullptr;
    FILE *stream = open_memstream(&bytes, size);
    const ad_metadata note = {"note", "\"50 \u00b0\"\n"};
    assert_int_equal(ad_safetensors_write(stream, TENSORS, 4, &note, 1, &error), AD_OK);
    fclose(stream);
    return bytes;
}

static void assert_refused(ad_status status, const char *words) {
    assert_int_not_equal(status, AD_OK);
    if (!strstr(error.message, words)) {
        fail_msg("'%s' does not say '%s'", error.message, words);
    }
}

TEST(what_is_written_is_read_back) {
    size_t size = 0;
    char *bytes = sample(&size);
    ad_safetensors file;
    assert_int_equal(ad_safetensors_parse(bytes, size, &file, &error), AD_OK);
    assert_int_equal(file.count, 4);
    assert_string_equal(ad_safetensors_metadata(&file, "note"), "\"50 \u00b0\"\n");
    assert_null(ad_safetensors_metadata(&file, "other"));
    char copy[sizeof WEIGHTS];
    for (int i = 0; i < 4; i++) {
        assert_int_equal(ad_safetensors_read(&file, TENSORS[i], copy, &error), AD_OK);
        assert_memory_equal(copy, TENSORS[i].data, ad_tensor_bytes(&TENSORS[i]));
    }
    assert_refused(ad_safetensors_require(&file, &(ad_tensor){.name = "bias"}, &error),
                   "no tensor 'bias'");
    assert_refused(
        ad_safetensors_require(&file, &(ad_tensor){"weights", AD_F32, 2, {3, 2}, nullptr}, &error),
        "is F32[2, 3], but F32[3, 2] was expected");
    ad_safetensors_free(&file);
    free(bytes);
}

TEST(a_file_cut_anywhere_is_called_truncated) {
    size_t size = 0;
    char *bytes = sample(&size);
    for (size_t kept = 0; kept < size; kept++) {
        assert_refused(ad_safetensors_parse(bytes, kept, &(ad_safetensors){}, &error), "truncated");
    }
    free(bytes);
}

TEST(no_flipped_bit_puts_a_tensor_outside_the_file) {
    size_t size = 0;
    char *bytes = sample(&size);
    for (size_t bit = 0; bit < 8 * size; bit++) {
        bytes[bit / 8] ^= 1 << bit % 8;
        ad_safetensors file;
        ad_safetensors_parse(bytes, size, &file, &error);
        for (size_t i = 0; i < file.count; i++) {
            const double start = (const char *)file.tensors[i].data - bytes;
            assert_between(start, 8, (double)size - ad_tensor_bytes(&file.tensors[i]));
        }
        ad_safetensors_free(&file);
        bytes[bit / 8] ^= 1 << bit % 8;
    }
    free(bytes);
}

#define ENTRY(name, type, shape, offsets)                                                          \
    "\"" name "\":{\"dtype\":\"" type "\",\"shape\":" shape ",\"data_offsets\":" offsets "}"

TEST(a_damaged_header_is_named_for_its_fault) {
    const char *const cases[][2] = {
        {"version https", "not a safetensors file"},
        {"{\"a\":", "not valid JSON"},
        {"{\"a\":1}", "tensor 'a'"},
        {"{\"__metadata__\":{\"n\":1}}", "'n' is not text"},
        {"{" ENTRY("a", "F8", "[8]", "[0,8]") "}", "unsupported type 'F8'"},
        {"{" ENTRY("a", "F32", "[-2]", "[0,8]") "}", "not a count"},
        {"{" ENTRY("a", "F32", "[1,1,1,1,1,1,2]", "[0,8]") "}", "at most 6"},
        {"{" ENTRY("a", "F32", "[3]", "[0,8]") "}", "do not match"},
        {"{" ENTRY("a", "F32", "[2]", "[-8,0]") "}", "do not match"},
        {"{" ENTRY("a", "F32", "[4611686018427387906]", "[0,8]") "}", "do not match"},
        {"{" ENTRY("a", "F32", "[1]", "[0,4]") "}", "4 bytes follow"},
        {"{" ENTRY("a", "F32", "[2]", "[0,8]") "," ENTRY("b", "F32", "[1]", "[4,8]") "}",
         "'b' does not start"},
        {"{" ENTRY("a", "F32", "[1]", "[0,4]") "," ENTRY("a", "F32", "[1]", "[4,8]") "}",
         "duplicate"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char bytes[256] = {};
        const uint64_t length = snprintf(bytes + 8, sizeof bytes - 8, "%s", cases[i][0]);
        memcpy(bytes, &length, 8);
        assert_refused(ad_safetensors_parse(bytes, 8 + length + 8, &(ad_safetensors){}, &error),
                       cases[i][1]);
    }
}

TEST(a_write_that_cannot_be_read_back_fails) {
    char room[40];
    FILE *stream = fmemopen(room, sizeof room, "w");
    const ad_tensor twins[] = {TENSORS[0], TENSORS[0]};
    assert_refused(ad_safetensors_write(stream, twins, 2, nullptr, 0, &error), "used twice");
    assert_refused(ad_safetensors_write(stream, nullptr, 0, &(ad_metadata){"k", "\xff"}, 1, &error),
                   "not UTF-8");
    assert_refused(ad_safetensors_write(stream, TENSORS, 4, nullptr, 0, &error), "cannot write");
    fclose(stream);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_is_written_is_read_back),
        cmocka_unit_test(a_file_cut_anywhere_is_called_truncated),
        cmocka_unit_test(no_flipped_bit_puts_a_tensor_outside_the_file),
        cmocka_unit_test(a_damaged_header_is_named_for_its_fault),
        cmocka_unit_test(a_write_that_cannot_be_read_back_fails),
    };
    return cmocka_run_group_tests(tests, nullptr, nullptr);
}
