/* Levels and handlers. test.sh sets PFNFYLEVEL to 4, and reads what reaches stderr. */
#include <setjmp.h>

#include "support.h"

static jmp_buf escape;
static void jump_out(pfNotifyData *data) { longjmp(escape, data->severity); }

int main(void) {
    const pfNotifyFuncType first_handler = pfGetNotifyHandler();
    CHECK(pfGetNotifyLevel() == PFNFY_INFO);
    pfNotify(PFNFY_DEBUG, PFNFY_PRINT, "dropped");
    pfNotifyHandler(count_notice);
    pfNotify(PFNFY_DEBUG, PFNFY_ASSERT, "%s %d %.1f", "handled", 7, 0.5);
    CHECK(notices == 1 && strcmp(last_message, "handled 7 0.5") == 0 && pfGetNotifyHandler() == count_notice);
    CHECK(last_notice.severity == PFNFY_DEBUG && last_notice.pferrno == PFNFY_ASSERT);

    pfNotifyHandler(jump_out);
    if (!setjmp(escape)) pfNotify(PFNFY_FATAL, PFNFY_INTERNAL, "survived");

    pfNotifyHandler(first_handler);
    pfNotifyLevel(PFNFY_DEBUG);
    pfGetMeshNumFaces(NULL);
    pfNotify(PFNFY_DEBUG, PFNFY_PRINT, "100%% shown\n");
    pfNotifyHandler(pfDefaultNotifyHandler);
    pfNotify(PFNFY_FATAL, PFNFY_INTERNAL, "the end");
    return 0;
}
