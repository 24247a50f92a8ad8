// measure OURS: rows for our tessellator beside libGLU's, both through their callbacks in one process.
#include <cmath>
#include <functional>
#include <random>

#include "../../../c_tests/glu/recording.h"
#include "bench.h"

static std::mt19937_64 generator(2027);
static double uniform(double low, double high) { return std::uniform_real_distribution<double>(low, high)(generator); }

static Contour radial(int count, double x, double y, const std::function<double(double)> &radius) {
    Contour contour;
    for (int k = 0; k < std::abs(count); k++) {
        const double angle = 2 * M_PI * k / count, r = radius(angle);
        contour.push_back({x + r * std::cos(angle), y + r * std::sin(angle), 0});
    }
    return contour;
}

static std::vector<Polygon> many(int count, const std::function<Polygon()> &make) {
    std::vector<Polygon> polygons;
    while (count--) polygons.push_back(make());
    return polygons;
}

// Rows of bays at the front and the back, turned by any angle.
static Polygon footprint() {
    const double angle = uniform(0, 2 * M_PI), x = uniform(0, 1e4), y = uniform(0, 1e4), width = uniform(10, 40);
    Contour contour;
    for (double way : {1, -1})
        for (int bay = 0, bays = int(uniform(1, 6)); bay < bays; bay++) {
            const double v = -way * uniform(3, 12);
            for (double end : {bay, bay + 1}) {
                const double u = way * width * (end / bays - 0.5);
                contour.push_back({x + u * std::cos(angle) - v * std::sin(angle), y + u * std::sin(angle) + v * std::cos(angle), 0});
            }
        }
    return {contour};
}

static Polygon glyph() {
    const double phase = uniform(0, 6), lobes = std::floor(uniform(2, 5));
    Polygon polygon{radial(int(uniform(20, 70)), 0, 0, [&](double angle) { return 10 + 4 * std::sin(lobes * angle + phase); })};
    if (uniform(0, 1) < 0.4) polygon.push_back(radial(-int(uniform(12, 30)), 0, 0, [](double) { return 4; }));
    return polygon;
}

static Polygon coast() {
    double phases[14];
    for (double &phase : phases) phase = uniform(0, 6);
    return {radial(100000, 0, 0, [&](double angle) {
        double radius = 1;
        for (int k = 0; k < 14; k++) radius += 0.2 * std::pow(0.6, k) * std::sin((3 << k) * angle + phases[k]);
        return radius;
    })};
}

static Polygon plate() {
    Polygon polygon{{{0, 0, 0}, {50, 0, 0}, {50, 50, 0}, {0, 50, 0}}};
    for (int k = 0; k < 2500; k++) polygon.push_back(radial(-12, k % 50 + uniform(0.4, 0.6), k / 50 + uniform(0.4, 0.6), [](double) { return 0.3; }));
    return polygon;
}

static Polygon scribble() {
    Contour contour(300);
    for (Point &point : contour) point = {uniform(0, 1), uniform(0, 1), 0};
    return {contour};
}

enum Way { REUSED, NEW_EACH, EDGE_FLAGS, OUTLINES };

struct Job {
    const Library &glu;
    std::vector<Polygon> &polygons;
    Way way;
};

static size_t sent;

static void tessellate(void *context) {
    const auto &[glu, polygons, way] = *static_cast<Job *>(context);
    GLUtesselator *tess = nullptr;
    for (Polygon &polygon : polygons) {
        if (!tess || way == NEW_EACH) {
            if (tess) glu.gluDeleteTess(tess);
            tess = glu.gluNewTess();
            glu.on(tess, GLU_TESS_BEGIN, [](GLenum) {});
            glu.on(tess, GLU_TESS_VERTEX, [](void *) { sent++; });
            glu.on(tess, GLU_TESS_END, [] {});
            glu.on(tess, GLU_TESS_ERROR, [](GLenum) { std::abort(); });
            glu.on(tess, GLU_TESS_COMBINE, [](double *, void **parents, float *, void **out) { *out = parents[0]; });
            if (way == EDGE_FLAGS) glu.on(tess, GLU_TESS_EDGE_FLAG, [](GLboolean) {});
            glu.gluTessProperty(tess, GLU_TESS_BOUNDARY_ONLY, way == OUTLINES);
        }
        glu.gluTessBeginPolygon(tess, nullptr);
        for (Contour &contour : polygon) {
            glu.gluTessBeginContour(tess);
            for (Point &point : contour) glu.gluTessVertex(tess, point.data(), &point);
            glu.gluTessEndContour(tess);
        }
        glu.gluTessEndPolygon(tess);
    }
    glu.gluDeleteTess(tess);
    REQUIRE(sent > 0);
}

int main(int, char **arguments) {
    const Library ours(arguments[1]), original("libGLU.so.1");
    const auto row = [&](const char *input, Way way, std::vector<Polygon> polygons) {
        Job mine{ours, polygons, way}, theirs{original, polygons, way};
        const double seconds = best_seconds(nullptr, tessellate, &mine), megabytes = peak_megabytes();
        print_row("GLU", input, seconds, megabytes, "libGLU", best_seconds(nullptr, tessellate, &theirs));
    };
    const auto quad = [] { return Polygon{radial(4, uniform(0, 100), uniform(0, 100), [](double) { return uniform(1, 2); })}; };
    row("20k footprints", REUSED, many(20000, footprint));
    row("20k footprints, a tessellator each", NEW_EACH, many(20000, footprint));
    row("3k glyphs", REUSED, many(3000, glyph));
    row("3k glyphs, outlines only", OUTLINES, many(3000, glyph));
    row("50k convex quads", REUSED, many(50000, quad));
    row("50k convex quads, edge flags", EDGE_FLAGS, many(50000, quad));
    row("300 edges that cross", REUSED, {scribble()});
    row("plate, 2500 holes", REUSED, {plate()});
    row("coast, 100k", REUSED, {coast()});
}
