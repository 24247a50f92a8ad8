/* Levels and handlers. It ends with a fatal notice; test.sh reads what reached stderr. */
#include "support.h"

int main(void) {
    CHECK(pfGetNotifyLevel() == PFNFY_NOTICE);
    pfNotifyHandler(count_notice);
    pfNotify(PFNFY_INFO, PFNFY_PRINT, "dropped");
    pfNotify(PFNFY_FATAL, PFNFY_ASSERT, "%s %d %.1f", "handled", 7, 0.5);
    CHECK(notices == 1 && strcmp(last_message, "handled 7 0.5") == 0);
    CHECK(last_notice.severity == PFNFY_FATAL && last_notice.pferrno == PFNFY_ASSERT);
    pfNotifyLevel(PFNFY_FATAL);
    CHECK_REFUSED(pfGetMeshNumFaces(NULL) == 0 && notices == 1, "mesh is NULL");

    pfNotifyHandler(NULL);
    pfNotifyLevel(PFNFY_DEBUG);
    pfGetMeshNumFaces(NULL);
    pfNotify(PFNFY_DEBUG, PFNFY_PRINT, "100%% shown\n");
    pfNotify(PFNFY_FATAL, PFNFY_INTERNAL, "the end");
    return 0;
}
