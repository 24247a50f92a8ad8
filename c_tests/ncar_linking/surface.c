/* surface.f, through NCAR's C calls. */
#include <ncarg/ncargC.h>
#include <ncarg/gks.h>

int main(void) {
    float x[] = {0, 1, 2}, z[] = {0, 0, 0, 0, 1, 0, 0, 0, 0}, frame[8];
    int linear;
    gopen_gks("stdout", 0);
    gopen_ws(1, 0, 41);
    gactivate_ws(1);
    c_tdez2d(3, 3, x, x, z, 2.5f, -154, 80, 6);
    c_getset(frame, frame + 1, frame + 2, frame + 3, frame + 4, frame + 5, frame + 6, frame + 7, &linear);
    c_frame();
    gdeactivate_ws(1);
    gclose_ws(1);
    gclose_gks();
    return frame[4] >= 0;
}
