/* Every part leaves the rounding mode and the exception flags as they were, on any platform. */
#include <fenv.h>
#include <math.h>
#ifdef __x86_64__
#include <xmmintrin.h>
#endif

#include "abuse/jobs.h"

/* The exception flags but for "inexact", which any rounding raises. */
static int raised_flags(void) {
    int raised = fetestexcept(FE_ALL_EXCEPT & ~FE_INEXACT);
#ifdef __x86_64__
    /* gfortran also reports "denormal", which C has no name for. */
    raised |= (int)(_mm_getcsr() & _MM_EXCEPT_DENORM);
#endif
    return raised;
}

/* Coordinates whose products underflow and overflow, and ones that are refused. */
static void odd_numbers(void) {
    static const double scales[] = {1e-310, 1e-200, 1e300, INFINITY, NAN, __builtin_nans("")};
    for (size_t at = 0; at < sizeof scales / sizeof *scales; at++) {
        const double far = scales[at], xyz[] = {0, 0, 0, far, far, 0, far, 0, 0, 0, far, 0};
        uint32_t found[2];
        LtData data;
        LtPrim prim = trireme_prim_create(xyz, 4, NULL, fours, NULL, 1);
        LiPrimitiveTriangulate(prim, LI_TRIANGULATE_SIMPLE);
        LiPrimitiveDestroy(prim);
        LiDataSetDouble(&data, far);
        LiDataGetFloat(&data);
        trireme_world *world = trireme_world_on_map((double[]){0.1, 0.2}, 1, 0);
        CHECK(world);
        trireme_world_locate(world, xyz + 3, 2, found);
        trireme_world_destroy(world);
    }
}

/* A mesh may put off welding until it is read. These coordinates are denormal, tiny and huge. */
static void odd_meshes(void) {
    static const float scales[] = {1e-42f, 1e-30f, 3e38f};
    for (size_t at = 0; at < sizeof scales / sizeof *scales; at++) {
        pfMesh *mesh = pfNewMesh(NULL);
        for (int face = 0; face < 100; face++) {
            pfVec3 corners[] = {{0, 0, (float)face}, {scales[at], 0, (float)face}, {0, scales[at], (float)face}};
            pfMeshAddTriangle(mesh, corners, corners + 1, corners + 2, NULL, 0, NULL);
            if (face % 40 == 39) CHECK(pfGetMeshNumVertices(mesh) > 0);
        }
        CHECK(pfGetMeshBBox(mesh));
        pfDelete(mesh);
    }
}

int main(void) {
    static const struct { int rounding, flags; } hosts[] = {
        {FE_TONEAREST, 0}, {FE_TONEAREST, FE_OVERFLOW}, {FE_UPWARD, 0}, {FE_TOWARDZERO, FE_INVALID | FE_DIVBYZERO | FE_UNDERFLOW}};
    prepare(SMALL);
    const uint64_t expected = all_jobs(SMALL, 0);
    for (size_t at = 0; at < sizeof hosts / sizeof *hosts; at++) {
        CHECK(!fesetenv(FE_DFL_ENV) && !fesetround(hosts[at].rounding) && !feraiseexcept(hosts[at].flags));
        const int before = raised_flags();
        prepare(SMALL);
        CHECK(all_jobs(SMALL, 0) == expected);
        odd_numbers();
        odd_meshes();
        CHECK(raised_flags() == before && fegetround() == hosts[at].rounding);
    }
    return 0;
}
