/* A world as a primitive faces outward, encloses the unit sphere, outlives it, and can be triangulated. */
#include <li/li.h>
#include <ligeops.h>
#include <math.h>

#include "check.h"

enum { COUNT = 5000 };

static void check_prim(trireme_world *world) {
    LtPrim prim = trireme_world_to_prim(world);
    size_t triangles = trireme_world_triangle_count(world), vertices = trireme_world_vertex_count(world);
    CHECK(prim && trireme_prim_type(prim) == LI_PRIM_TYPE_MESH && trireme_prim_vertex_count(prim) == vertices);
    const double *xyz = trireme_prim_positions(prim);
    const uint32_t *indices = trireme_prim_indices(prim), *welded = trireme_world_welded(world);
    for (size_t corner = 0; corner < 3 * triangles; corner++) CHECK(welded[indices[corner]] == indices[corner]);
    trireme_world_destroy(world);

    double volume = 0;
    for (const uint32_t *corner = indices; corner < indices + 3 * triangles; corner += 3) {
        const double *a = xyz + 3 * corner[0], *b = xyz + 3 * corner[1], *c = xyz + 3 * corner[2];
        CHECK(fabs(a[0] * a[0] + a[1] * a[1] + a[2] * a[2] - 1) < 1e-14);
        double cone = 0;
        for (int k = 0; k < 3; k++)
            cone += a[k] * (b[(k + 1) % 3] * c[(k + 2) % 3] - b[(k + 2) % 3] * c[(k + 1) % 3]) / 6;
        CHECK(cone > 0);
        volume += cone;
    }
    CHECK(fabs(volume - 4 * M_PI / 3) < 0.04);
    CHECK(memcmp(trireme_prim_attribute(prim, LI_PROP_VERT_NORMAL), xyz, 3 * vertices * sizeof *xyz) == 0);
    CHECK(LiPrimitiveTriangulate(prim, LI_TRIANGULATE_SIMPLE) == LI_STATUS_OK);
    CHECK(trireme_prim_polygon_count(prim) == triangles);
    CHECK(LiPrimitiveDestroy(prim) == LI_STATUS_OK);
}

int main(void) {
    static double xy[2 * COUNT];
    CHECK(trireme_world_random_points(1, COUNT, xy) == TRIREME_OK);
    check_prim(trireme_world_on_map(xy, COUNT, 0));
    check_prim(trireme_world_on_sphere(xy, COUNT));
    CHECK_REFUSED(!trireme_world_to_prim(NULL), "world is NULL");
    return 0;
}
