// Runs a polygon through a GLU library, and records all that its callbacks are given.
#ifndef RECORDING_H
#define RECORDING_H

#include <array>
#include <cstdint>
#include <vector>

#include "library.h"

using Point = std::array<double, 3>;
using Contour = std::vector<Point>;
using Polygon = std::vector<Contour>;

enum class Mode { Triangles, EdgeFlags, Outlines };

struct Request {
    Polygon polygon;
    GLenum rule = GLU_TESS_WINDING_ODD;
    Point normal = {0, 0, 0};
    Mode mode = Mode::Triangles;
    bool combines = true;
};

struct Recording {
    struct Vertex { size_t point; bool flag; };
    struct Primitive { GLenum type; std::vector<Vertex> vertices; };
    struct Combine { Point place; std::array<size_t, 4> parents; std::array<float, 4> weights; };

    // Vertex data is a place in here, so the first vertex has NULL.
    std::vector<Point> points;
    std::vector<Primitive> primitives;
    std::vector<Combine> combines;
    std::vector<GLenum> errors;
    int flag = -1;
    // Whether a flag was sent that was in force already, or a combine came after a BEGIN.
    bool is_out_of_order = false;

    // Strips and fans taken apart.
    std::vector<std::array<Vertex, 3>> triangles() const {
        std::vector<std::array<Vertex, 3>> all;
        for (const auto &[type, v] : primitives)
            for (size_t k = 2; k < v.size(); k++) {
                if (type == GL_TRIANGLES && k % 3 == 2) all.push_back({v[k - 2], v[k - 1], v[k]});
                if (type == GL_TRIANGLE_FAN) all.push_back({v[0], v[k - 1], v[k]});
                if (type == GL_TRIANGLE_STRIP) all.push_back({v[k - 2 + k % 2], v[k - 1 - k % 2], v[k]});
            }
        return all;
    }
};

inline Recording record(const Library &glu, const Request &request) {
    Recording done;
    GLUtesselator *tess = glu.gluNewTess();
    glu.on(tess, GLU_TESS_BEGIN_DATA, [](GLenum type, Recording *r) { r->primitives.push_back({type, {}}), r->flag = -1; });
    glu.on(tess, GLU_TESS_VERTEX_DATA, [](uintptr_t point, Recording *r) { r->primitives.back().vertices.push_back({point, r->flag == 1}); });
    glu.on(tess, GLU_TESS_ERROR_DATA, [](GLenum code, Recording *r) { r->errors.push_back(code); });
    if (request.mode != Mode::Triangles)
        glu.on(tess, GLU_TESS_EDGE_FLAG_DATA, [](GLboolean flag, Recording *r) { r->is_out_of_order |= r->flag == flag, r->flag = flag; });
    if (request.combines)
        glu.on(tess, GLU_TESS_COMBINE_DATA, [](double *place, uintptr_t *from, float *weights, uintptr_t *out, Recording *r) {
            REQUIRE(*out == 0);
            r->is_out_of_order |= !r->primitives.empty();
            r->combines.push_back({{place[0], place[1], place[2]}, {from[0], from[1], from[2], from[3]}, {weights[0], weights[1], weights[2], weights[3]}});
            *out = r->points.size();
            r->points.push_back(r->combines.back().place);
        });
    glu.gluTessBeginPolygon(tess, &done);
    glu.gluTessProperty(tess, GLU_TESS_WINDING_RULE, request.rule);
    glu.gluTessProperty(tess, GLU_TESS_BOUNDARY_ONLY, request.mode == Mode::Outlines);
    glu.gluTessNormal(tess, request.normal[0], request.normal[1], request.normal[2]);
    for (const Contour &contour : request.polygon) {
        glu.gluTessBeginContour(tess);
        for (Point point : contour) {
            done.points.push_back(point);
            glu.gluTessVertex(tess, point.data(), reinterpret_cast<void *>(done.points.size() - 1));
        }
        glu.gluTessEndContour(tess);
    }
    glu.gluTessEndPolygon(tess);
    glu.gluDeleteTess(tess);
    return done;
}

#endif
