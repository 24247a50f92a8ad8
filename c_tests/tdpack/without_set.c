/* Draws with NCAR's TDLINE, but never names SET, so a plain -ltrireme leaves SET in NCAR's archive. */
#include <ncarg/ncargC.h>

int main(int argc, char **argv) {
    (void)argv;
    c_tdinit(3, 4, 5, 0, 0, 0, 0, 0, 1, 0);
    if (argc > 1) c_tdline(0, 0, 0, 1, 1, 1);
    return 0;
}
