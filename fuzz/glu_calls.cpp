// A libFuzzer target: calls to GLU's tessellator in any order, beside libGLU. glu_calls.sh runs it.
#include "../c_tests/glu/sequences.h"

// Opened before libFuzzer starts, so that it finds the library's coverage counters.
static const Library ours(std::getenv("TRIREME_GLU")), original("libGLU.so.1");

extern "C" int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    compare_sequences(ours, original, bytes, size);
    return 0;
}
