/* A long text reaches the handler whole, up to the limit, and is not leaked if the handler jumps out.
   test.sh runs this under the leak checker. */
#include <setjmp.h>

#include "support.h"

static jmp_buf escape;
static size_t length;

static void measure_and_jump_out(pfNotifyData *data) {
    length = strlen(data->emsg);
    CHECK(length == strspn(data->emsg, "0"));
    longjmp(escape, 1);
}

static size_t length_of_notice(int width) {
    if (!setjmp(escape)) pfNotify(PFNFY_WARN, PFNFY_PRINT, "%0*d", width, 0);
    return length;
}

int main(void) {
    pfNotifyHandler(measure_and_jump_out);
    for (int width = 1; width <= 32767; width = 2 * width + 1) CHECK(length_of_notice(width) == (size_t)width);
    CHECK(length_of_notice(32768) == 32767 && length_of_notice(20000000) == 32767);
    return 0;
}
