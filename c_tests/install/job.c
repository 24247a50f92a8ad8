/* The main job, in the common subset of C89 and C++98: triangulate an L, and order its triangles. */
#include <li/li.h>
#include <ligeops.h>
#include <ncarg/ncargC.h>
#include <trireme.h>

#ifndef JOB
#define JOB main
#endif

int JOB(void) {
    LtPoint ell[6] = {{0, 0, 0}, {2, 0, 0}, {2, 1, 0}, {1, 1, 0}, {1, 2, 0}, {0, 2, 0}};
    LtProp prop = LI_PROP_VERT_WORLD;
    LtData value;
    LtPrim prim;
    float rtri[8][10], rtwk[2][8], fov = 0;
    int itwk[8], ntri = 0, rank;

    LiDataSetFloatPtr(&value, ell);
    prim = LiPrimitiveCreatePolygon(6, 1, &prop, &value);
    if (LiPrimitiveTriangulate(prim, LI_TRIANGULATE_SIMPLE)) return 1;
    if (trireme_prim_append_tdpack(prim, rtri[0], 8, &ntri, 1) || ntri != 4) return 2;

    c_tdgetr("FOV", &fov);
    if (fov != 20) return 3;
    c_tdseti("SET", 0);
    c_tdinit(5, 3, 4, 1, 1, 0, 0, 0, 1, 0);
    c_tdotri(rtri[0], 8, &ntri, rtwk[0], itwk, 0);
    for (rank = 1; rank < ntri; rank++)
        if (rtwk[0][itwk[rank] - 1] > rtwk[0][itwk[rank - 1] - 1]) return 4;

    /* A failure leaves its message, so thread-local storage works too. */
    if (LiPrimitiveDestroy(prim) || !LiPrimitiveDestroy(prim) || !*trireme_last_error()) return 5;
    return LiTerminate();
}
