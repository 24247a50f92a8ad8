#include "check.h"

int main(void) {
    CHECK(strcmp(trireme_last_error(), "") == 0);
    CHECK_REFUSED(trireme_set_threads(-1) == TRIREME_ERROR, "negative");
    CHECK_REFUSED(trireme_set_threads(1) == TRIREME_OK, "trireme_set_threads");
    return 0;
}
