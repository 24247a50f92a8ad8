/* Measures of a list of triangles, worked out from its indices and positions alone. */
#ifndef SURVEY_H
#define SURVEY_H

#include <math.h>

#include "check.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))

typedef struct {
    size_t triangles, vertices /* those in use */, edges;
    size_t open_edges;     /* not walked as often one way as the other */
    size_t odd_edges;      /* with an odd number of triangles */
    size_t illegal_edges;  /* between two coplanar triangles, and not Delaunay */
    size_t flat_triangles; /* of no area */
    double area, facing[3] /* the sum of the area vectors */, volume, longest, rim /* of the open edges */;
} Survey;

typedef struct {
    uint32_t low, high, apex;
    int way;
} Side;

static inline int near(double a, double b) { return fabs(a - b) <= 1e-9 * (1 + fabs(b)); }
static inline double dot(const double *a, const double *b) { return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]; }
static inline double distance(const double *a, const double *b) { return hypot(hypot(a[0] - b[0], a[1] - b[1]), a[2] - b[2]); }

/* Sets the area vector of a triangle, and returns its area. */
static inline double area_of(const double *a, const double *b, const double *c, double *vector) {
    for (int k = 0; k < 3; k++) {
        const int u = (k + 1) % 3, v = (k + 2) % 3;
        vector[k] = ((b[u] - a[u]) * (c[v] - a[v]) - (b[v] - a[v]) * (c[u] - a[u])) / 2;
    }
    return sqrt(dot(vector, vector));
}

/* Whether the edge ab lies flat between c and d, whose angles sum to more than a half turn. */
static inline int is_illegal(const double *a, const double *b, const double *c, const double *d) {
    double left[3], right[3], at_c = 0, at_d = 0;
    const double one = 2 * area_of(a, b, c, left), other = 2 * area_of(b, a, d, right);
    for (int k = 0; k < 3; k++) at_c += (a[k] - c[k]) * (b[k] - c[k]), at_d += (a[k] - d[k]) * (b[k] - d[k]);
    return 4 * dot(left, right) > (1 - 1e-14) * one * other && atan2(one, at_c) + atan2(other, at_d) > acos(-1) + 1e-6;
}

static inline int by_ends(const void *one, const void *other) {
    const Side *a = one, *b = other;
    return a->low != b->low ? (a->low > b->low) - (a->low < b->low) : (a->high > b->high) - (a->high < b->high);
}

static inline Side side_of(uint32_t from, uint32_t to, uint32_t apex) {
    return from < to ? (Side){from, to, apex, 1} : (Side){to, from, apex, from == to ? 0 : -1};
}

/* Fills in what `found` says of edges. */
static inline void survey_sides(const double *xyz, Side *sides, size_t count, Survey *found) {
    qsort(sides, count, sizeof *sides, by_ends);
    for (size_t at = 0, end; at < count; at = end) {
        const double *a = xyz + 3 * sides[at].low, *b = xyz + 3 * sides[at].high;
        int balance = 0;
        for (end = at; end < count && !by_ends(&sides[at], &sides[end]); end++) balance += sides[end].way;
        found->edges++;
        found->open_edges += balance != 0;
        found->odd_edges += (end - at) % 2;
        found->rim += abs(balance) * distance(a, b);
        found->longest = fmax(found->longest, distance(a, b));
        if (end == at + 2 && !balance)
            found->illegal_edges += is_illegal(a, b, xyz + 3 * sides[at].apex, xyz + 3 * sides[at + 1].apex);
    }
}

static inline Survey survey_triangles(const double *xyz, size_t vertices, const uint32_t *corners, size_t triangles) {
    Survey found = {.triangles = triangles};
    Side *sides = calloc(3 * triangles + 1, sizeof *sides);
    char *used = calloc(vertices + 1, 1);
    for (size_t at = 0; at < triangles; at++) {
        const uint32_t *own = corners + 3 * at;
        double vector[3];
        CHECK(own[0] < vertices && own[1] < vertices && own[2] < vertices);
        const double area = area_of(xyz + 3 * own[0], xyz + 3 * own[1], xyz + 3 * own[2], vector);
        found.area += area;
        found.flat_triangles += area == 0;
        found.volume += dot(xyz + 3 * own[0], vector) / 3;
        for (int k = 0; k < 3; k++) {
            found.facing[k] += vector[k];
            found.vertices += !used[own[k]];
            used[own[k]] = 1;
            sides[3 * at + k] = side_of(own[k], own[(k + 1) % 3], own[(k + 2) % 3]);
        }
    }
    survey_sides(xyz, sides, 3 * triangles, &found);
    free(sides);
    free(used);
    return found;
}

/* Whether the triangles cover a region of the xy plane once, with no crack or T-junction.
   The area is negative if they are to be clockwise. */
static inline int tiles(Survey found, double area, double perimeter, size_t holes) {
    return near(found.facing[2], area) && near(found.area, fabs(area)) && near(found.rim, perimeter) &&
           !found.flat_triangles && found.vertices + found.triangles + holes == found.edges + 1;
}

#endif
