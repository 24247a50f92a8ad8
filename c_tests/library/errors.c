#include "check.h"

int main(void) {
    char version[40];
    sprintf(version, "%d.%d.%d", TRIREME_VERSION_MAJOR, TRIREME_VERSION_MINOR, TRIREME_VERSION_PATCH);
    CHECK(strcmp(trireme_version(), version) == 0);

    CHECK(strcmp(trireme_last_error(), "") == 0);
    CHECK_REFUSED(trireme_set_threads(-1) == TRIREME_ERROR, "negative");
    CHECK_REFUSED(trireme_set_threads(1) == TRIREME_OK, "trireme_set_threads");
    return 0;
}
