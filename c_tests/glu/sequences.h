// Turns bytes into calls in any order, with any tokens. Both libraries must report the same errors,
// with the same polygon data, and give back the same properties.
#ifndef SEQUENCES_H
#define SEQUENCES_H

#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

#include "library.h"

static std::vector<double> transcript;
static bool is_in_primitive;

// A `wild` run also has the input on which libGLU crashes or misbehaves, so is for our library alone.
inline std::vector<double> play(const Library &glu, const uint8_t *bytes, size_t size, bool wild) {
    const auto take = [&](size_t choices) { return size ? (size--, *bytes++ % choices) : 0; };
    const double infinity = std::numeric_limits<double>::infinity();
    const auto coordinate = [&] {
        const double odd[] = {1e200, -infinity, NAN, 1e-300, 5e-324, 1e150, 1 + 1e-15, 0.1};
        const size_t pick = take(wild ? 24 : 6);
        return pick < 16 ? double(pick % 6) : odd[pick - 16];
    };
    static int vertex;
    transcript.clear();
    GLUtesselator *tess = glu.gluNewTess();
    glu.on(tess, GLU_TESS_ERROR, [](GLenum code) { transcript.push_back(code); });
    glu.on(tess, GLU_TESS_BEGIN, [](GLenum) { REQUIRE(!is_in_primitive); is_in_primitive = true; });
    glu.on(tess, GLU_TESS_VERTEX, [](void *data) { REQUIRE(is_in_primitive && data == &vertex); });
    glu.on(tess, GLU_TESS_END, [] { REQUIRE(is_in_primitive); is_in_primitive = false; });
    glu.on(tess, GLU_TESS_COMBINE, [](double *place, void **parents, float *weights, void **out) {
        REQUIRE(std::isfinite(place[0] + place[1] + place[2]) && parents[0] == &vertex);
        REQUIRE(std::abs(weights[0] + weights[1] + weights[2] + weights[3] - 1) < 1e-5);
        *out = &vertex;
    });
    while (size) {
        const GLenum property = GLU_TESS_WINDING_RULE + GLenum(take(4));
        switch (take(32)) {
        case 0: glu.gluTessBeginPolygon(tess, reinterpret_cast<void *>(take(9))); break;
        case 1: glu.gluTessBeginContour(tess); break;
        case 2: glu.gluTessEndContour(tess); break;
        case 3: glu.gluTessEndPolygon(tess); break;
        case 4: glu.gluBeginPolygon(tess); break;
        case 5: glu.gluNextContour(tess, GLenum(take(256))); break;
        case 6: glu.gluEndPolygon(tess); break;
        case 7: {
            // Whole numbers that are no rule come last.
            const double values[] = {100130, 100131, 100132, 100133, 100134, 100131.5, 0.25, -0.5, 0, 1, 7};
            glu.gluTessProperty(tess, property, values[take(wild || property != GLU_TESS_WINDING_RULE ? 11 : 8)]);
            break;
        }
        case 8: {
            double value = -1;
            glu.gluGetTessProperty(tess, property, &value);
            transcript.push_back(value);
            break;
        }
        case 9: {
            const double normal[] = {coordinate() - 2, coordinate() - 2, coordinate() - 2};
            glu.gluTessNormal(tess, normal[0], normal[1], normal[2]);
            break;
        }
        case 10: glu.on(tess, GLU_TESS_ERROR_DATA, [](GLenum code, uintptr_t data) { transcript.insert(transcript.end(), {double(code), double(data)}); }); break;
        case 11: glu.on(tess, GLU_TESS_EDGE_FLAG, [](GLboolean flag) { REQUIRE(is_in_primitive && flag <= 1); }); break;
        case 12: {
            const GLenum tokens[] = {GLU_TESS_ERROR_DATA, GLU_TESS_EDGE_FLAG, 100112, 100113, 100099, 0, GLU_TESS_COMBINE};
            glu.gluTessCallback(tess, tokens[take(wild ? 7 : 6)], nullptr);
            break;
        }
        default:
            double place[] = {coordinate(), coordinate(), wild && take(4) == 0 ? coordinate() : 0};
            glu.gluTessVertex(tess, place, &vertex);
        }
    }
    glu.gluDeleteTess(tess);
    return transcript;
}

inline void compare_sequences(const Library &ours, const Library &original, const uint8_t *bytes, size_t size) {
    REQUIRE(play(ours, bytes, size, false) == play(original, bytes, size, false));
    for (double entry : play(ours, bytes, size, true)) REQUIRE(entry != GLU_OUT_OF_MEMORY);
}

#endif
