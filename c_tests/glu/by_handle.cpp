// Gets the tessellator from the real libGLU by handle, as PyOpenGL does. With ours preloaded, libGLU's
// GLU 1.1 calls and its error recovery hand its own objects to our functions.
#include "library.h"

static int vertices, errors;

int main() {
    const Library glu("libGLU.so.1");
    REQUIRE(dlsym(RTLD_DEFAULT, "gluNewTess") && dlsym(RTLD_DEFAULT, "gluNewTess") != dlsym(glu.handle, "gluNewTess"));
    double square[4][3] = {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}};
    GLUtesselator *tess = glu.gluNewTess();
    glu.on(tess, GLU_TESS_VERTEX, [](void *) { vertices++; });
    glu.on(tess, GLU_TESS_ERROR, [](GLenum) { errors++; });
    glu.gluBeginPolygon(tess);
    for (double *corner : square) glu.gluTessVertex(tess, corner, corner);
    glu.gluEndPolygon(tess);
    // libGLU sends a fan of four, where ours would send six.
    REQUIRE(vertices == 4 && errors == 0);
    for (double *corner : square) glu.gluTessVertex(tess, corner, corner);
    glu.gluTessEndPolygon(tess);
    REQUIRE(vertices == 8 && errors == 3);
    glu.gluDeleteTess(tess);
}
