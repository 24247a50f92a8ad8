// callbacks OURS: what callbacks may do, and the input on which libGLU fails.
#include <cfenv>
#include <cmath>
#include <csetjmp>
#include <thread>

#include "recording.h"

static const Library *glu;
static GLUtesselator *tess;
static int vertices, errors, escape_from;
static bool jumps;
static std::jmp_buf landing;

static const Contour SQUARE = {{0, 0, 0}, {2, 0, 0}, {2, 2, 0}, {0, 2, 0}}, BOW_TIE = {{0, 0, 0}, {3, 3, 0}, {3, 0, 0}, {0, 2, 0}};

static void give(GLUtesselator *to, const Contour &contour) {
    glu->gluBeginPolygon(to);
    for (Point point : contour) glu->gluTessVertex(to, point.data(), &vertices);
    glu->gluEndPolygon(to);
}

static void escape(int callback) {
    if (callback != escape_from) return;
    escape_from = 0;
    if (jumps) std::longjmp(landing, 1);
    throw callback;
}

static void reset() {
    glu->gluDeleteTess(tess);
    tess = glu->gluNewTess();
    vertices = errors = 0;
    glu->on(tess, GLU_TESS_BEGIN, [](GLenum) { escape(GLU_TESS_BEGIN); });
    glu->on(tess, GLU_TESS_VERTEX, [](void *) { vertices++, escape(GLU_TESS_VERTEX); });
    glu->on(tess, GLU_TESS_EDGE_FLAG, [](GLboolean) { escape(GLU_TESS_EDGE_FLAG); });
    glu->on(tess, GLU_TESS_END, [] { escape(GLU_TESS_END); });
    glu->on(tess, GLU_TESS_ERROR, [](GLenum) { errors++, escape(GLU_TESS_ERROR); });
    glu->on(tess, GLU_TESS_COMBINE, [](double *, void **, float *, void **out) {
        escape(GLU_TESS_COMBINE);
        if (escape_from != GLU_TESS_ERROR) *out = &vertices;
    });
}

static void escaping_leaves_it_ready(int callback, const Contour &contour) {
    reset();
    escape_from = callback;
    try {
        if (!setjmp(landing)) {
            give(tess, contour);
            REQUIRE(!"the callback escapes");
        }
    } catch (int thrown) {
        REQUIRE(thrown == callback);
    }
    vertices = errors = 0;
    give(tess, SQUARE);
    REQUIRE(vertices == 6 && errors == 0);
}

static void callbacks_may_call_back() {
    static GLUtesselator *inner;
    reset();
    inner = tess, tess = glu->gluNewTess();
    glu->on(tess, GLU_TESS_VERTEX, [](void *) {
        double rule;
        glu->gluGetTessProperty(tess, GLU_TESS_WINDING_RULE, &rule);
        REQUIRE(rule == GLU_TESS_WINDING_ODD);
        give(inner, BOW_TIE);
        glu->on(tess, GLU_TESS_VERTEX, [](void *) { vertices += 100; });
    });
    give(tess, SQUARE);
    REQUIRE(vertices == 6 + 500);
    glu->gluDeleteTess(inner);
}

static bool is_mode_kept() {
    volatile double tiny = 1e-30;
    return 1 + tiny > 1 && !std::fetestexcept(FE_ALL_EXCEPT & ~FE_INEXACT);
}

static void the_float_mode_is_the_callers() {
    reset();
    glu->on(tess, GLU_TESS_VERTEX, [](void *) { vertices++; REQUIRE(is_mode_kept()); });
    std::fesetround(FE_UPWARD);
    std::feclearexcept(FE_ALL_EXCEPT);
    give(tess, BOW_TIE);
    give(tess, {{0, 0, 0}, {1, NAN, 0}, {0, 1, 0}});
    give(tess, {{0, 0, 0}, {1e-300, 0, 1e-300}, {0, 1e-300, 0}});
    REQUIRE(vertices == 9 && errors == 0 && is_mode_kept());
    std::fesetround(FE_TONEAREST);
}

static void bad_values_are_reported() {
    const auto huge = record(*glu, {{{{0, 0, 0}, {INFINITY, 0, -1e200}, {0, 1e151, 0}}}});
    REQUIRE(huge.errors == std::vector<GLenum>(2, GLU_TESS_COORD_TOO_LARGE) && huge.triangles().size() == 1);
    const auto unknown_rule = record(*glu, {{SQUARE}, 7});
    REQUIRE(unknown_rule.errors == std::vector<GLenum>{GLU_INVALID_VALUE} && unknown_rule.triangles().size() == 2);
    const auto uncombined = record(*glu, {{BOW_TIE}, GLU_TESS_WINDING_ODD, {0, 0, 0}, Mode::Triangles, false});
    REQUIRE(uncombined.errors == std::vector<GLenum>{GLU_TESS_NEED_COMBINE_CALLBACK} && uncombined.primitives.empty());
    REQUIRE(record(*glu, {{SQUARE}, GLU_TESS_WINDING_ODD, {1, 0, 1}}).primitives.empty());
    REQUIRE(record(*glu, {{SQUARE}, GLU_TESS_WINDING_ODD, {NAN, NAN, NAN}}).triangles().size() == 2);
    REQUIRE(record(*glu, {{{{5e-324, 5e-324, 0}, {0, 0, 0}, {0, 0, 0}}}}).errors.empty());
    give(nullptr, SQUARE);
}

static void crossings_are_placed_to_a_double() {
    const double x = 512345.67, y = 5800000.1;
    const auto done = record(*glu, {{{{x, y, 0}, {x + 3, y + 3, 0}, {x + 3, y, 8}, {x, y + 1.5, 8}}}, GLU_TESS_WINDING_ODD, {0, 0, 1}});
    REQUIRE(done.combines.size() == 1);
    const Point place = done.combines[0].place;
    REQUIRE(std::abs(place[0] - (x + 1)) < 1e-8 && std::abs(place[1] - (y + 1)) < 1e-8 && std::abs(place[2] - 4) < 1e-8);
}

// Programs with no combine callback must get no error where libGLU gives them none.
static void combining_is_not_needed_in_vain() {
    Request spiral{{{{0, 0, 0}, {4, 0, 0}, {0, 4, 0}, {-4, 0, 0}, {0, -4, 0}, {5, 1, 0}, {1, 2, 0}}}};
    REQUIRE(!record(*glu, spiral).combines.empty());
    spiral.combines = false;
    REQUIRE(record(*glu, spiral).errors.empty() && record(*glu, spiral).triangles().size() == 5);
    Request touching{{SQUARE, {{std::nextafter(2.0, 3.0), 1, 0}, {1, 1.5, 0}, {1, 0.5, 0}}}};
    touching.combines = false;
    REQUIRE(record(*glu, touching).errors.empty() && !record(*glu, touching).primitives.empty());
}

int main(int, char **arguments) {
    const Library ours(arguments[1]);
    glu = &ours;
    for (bool by_jump : {false, true}) {
        jumps = by_jump;
        for (int callback = GLU_TESS_BEGIN; callback <= GLU_TESS_COMBINE; callback++) escaping_leaves_it_ready(callback, BOW_TIE);
        escaping_leaves_it_ready(GLU_TESS_ERROR, {{0, 0, 0}, {1e200, 0, 0}, {0, 1, 0}});
    }
    callbacks_may_call_back();
    // valgrind always rounds to nearest.
    if (!std::getenv("TEST_RUNNER")) the_float_mode_is_the_callers();
    bad_values_are_reported();
    crossings_are_placed_to_a_double();
    combining_is_not_needed_in_vain();
    reset();
    std::thread([] { give(tess, SQUARE); }).join();
    REQUIRE(vertices == 6);
    glu->gluDeleteTess(tess);
}
