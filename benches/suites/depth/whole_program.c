/* whole_program NODES: an ordinary NCAR Graphics program, which knows nothing of trireme. It makes the
   isosurface of two interlocked rings on a grid of NODES cubed, orders it exactly, draws it to the
   metafile `gmeta`, and prints how many triangles it made. */
#include <math.h>
#include <ncarg/gks.h>
#include <ncarg/ncargC.h>
#include <stdio.h>
#include <stdlib.h>

enum { WORKSTATION = 1, METAFILE = 1, STYLE = 1, FIRST_GREY = 16, GREYS = 32 };

/* The distance from a ring that is centred on the origin and lies in the plane of `a` and `b`. */
static float from_ring(float a, float b, float c) { return hypotf(hypotf(a, b) - 0.5f, c); }

int main(int argc, char **argv) {
    int nodes = argc == 2 ? atoi(argv[1]) : 2, capacity = 20 * nodes * nodes, count = 0;
    float *axis = malloc(nodes * sizeof *axis), *field = malloc((size_t)nodes * nodes * nodes * sizeof *field);
    float *triangles = malloc(10 * sizeof(float) * capacity), *workspace = malloc(2 * sizeof(float) * capacity);
    int *order = malloc(capacity * sizeof *order);

    float *value = field;
    for (int k = 0; k < nodes; k++) axis[k] = 2.0f * k / (nodes - 1) - 1;
    for (float *w = axis; w < axis + nodes; w++)
        for (float *v = axis; v < axis + nodes; v++)
            for (float *u = axis; u < axis + nodes; u++)
                *value++ = fminf(from_ring(*u + 0.25f, *v, *w), from_ring(*u - 0.25f, *w, *v));

    gopen_gks("stdout", 0);
    gopen_ws(WORKSTATION, NULL, METAFILE);
    gactivate_ws(WORKSTATION);
    for (int k = 0; k < GREYS; k++) {
        const float grey = 1 - (float)k / GREYS;
        gset_colr_rep(WORKSTATION, FIRST_GREY + k, &(Gcolr_rep){.rgb = {grey, grey, grey}});
    }
    c_tdinit(4.2f, -3.3f, 2.9f, 0, 0, 0, 0, 0, 1, 0);
    c_tdstrs(STYLE, FIRST_GREY, FIRST_GREY + GREYS - 1, FIRST_GREY, FIRST_GREY + GREYS - 1, -1, -1, 0, 0, 0, 0);
    c_tditri(axis, nodes, axis, nodes, axis, nodes, field, nodes, nodes, 0.22f, triangles, capacity, &count, STYLE);
    printf("%d\n", count);
    c_tdotri(triangles, capacity, &count, workspace, order, 1);
    c_tddtri(triangles, capacity, &count, order);
    c_frame();
    gdeactivate_ws(WORKSTATION);
    gclose_ws(WORKSTATION);
    gclose_gks();
    return count == capacity;
}
