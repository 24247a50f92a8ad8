/* The survey that the other tests rely on notices each kind of wrong result. */
#include "survey.h"

/* A square of side 2, its centre, and the middle of its lower edge. */
static const double SQUARE[] = {0, 0, 0, 2, 0, 0, 2, 2, 0, 0, 2, 0, 1, 1, 0, 1, 0, 0};
/* A rhombus, whose long diagonal is from 0 to 1. */
static const double RHOMBUS[] = {-4, 0, 0, 4, 0, 0, 0, 1, 0, 0, -1, 0};
static const double TETRAHEDRON[] = {0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0, 1};

#define SURVEY(xyz, ...) survey_triangles(xyz, COUNT(xyz) / 3, (uint32_t[]){__VA_ARGS__}, COUNT(((uint32_t[]){__VA_ARGS__})) / 3)
#define TILES_SQUARE(...) tiles(SURVEY(SQUARE, __VA_ARGS__), 4, 8, 0)

int main(void) {
    CHECK(TILES_SQUARE(0, 1, 2, 0, 2, 3));
    CHECK(!TILES_SQUARE(0, 1, 2));                            /* one is missing */
    CHECK(!TILES_SQUARE(0, 1, 2, 0, 3, 2));                   /* one is turned over */
    CHECK(!TILES_SQUARE(0, 2, 1, 0, 3, 2));                   /* both are */
    CHECK(!TILES_SQUARE(0, 1, 2, 0, 1, 3));                   /* the area is right, but they overlap */
    CHECK(!TILES_SQUARE(0, 1, 2, 0, 4, 3, 4, 2, 3));          /* a T-junction */
    CHECK(!TILES_SQUARE(0, 1, 2, 0, 2, 3, 0, 5, 1));          /* one has no area */
    CHECK(!TILES_SQUARE(0, 1, 2, 0, 2, 3, 0, 1, 4, 0, 4, 1)); /* two more cancel out */

    CHECK(SURVEY(RHOMBUS, 0, 3, 2, 3, 1, 2).illegal_edges == 0);
    CHECK(SURVEY(RHOMBUS, 0, 1, 2, 1, 0, 3).illegal_edges == 1);
    CHECK(SURVEY(RHOMBUS, 0, 1, 2, 1, 0, 3).longest == 8);

    const Survey closed = SURVEY(TETRAHEDRON, 0, 2, 1, 0, 1, 3, 1, 2, 3, 0, 3, 2);
    CHECK(closed.open_edges == 0 && closed.odd_edges == 0 && near(closed.volume, 1. / 6));
    CHECK(SURVEY(TETRAHEDRON, 0, 2, 1, 0, 1, 3, 1, 2, 3).odd_edges == 3);
    CHECK(SURVEY(TETRAHEDRON, 0, 2, 1, 0, 1, 3, 1, 2, 3, 0, 2, 3).open_edges == 3);
    return 0;
}
