// Judges a recording by winding numbers at sample points, with no help from either library.
#ifndef JUDGE_H
#define JUDGE_H

#include <algorithm>
#include <cmath>
#include <random>
#include <set>

#include "recording.h"

using Flat = std::array<double, 2>;
using Segment = std::array<Flat, 2>;

// The two axes that are seen, so that the front is counter-clockwise.
struct View {
    int right, up;
    Flat operator()(const Point &point) const { return {point[right], point[up]}; }
};

inline long double cross(Flat a, Flat b, Flat c) {
    using Wide = long double;
    return (Wide(b[0]) - a[0]) * (Wide(c[1]) - a[1]) - (Wide(b[1]) - a[1]) * (Wide(c[0]) - a[0]);
}

inline double length(Segment s) { return std::hypot(s[1][0] - s[0][0], s[1][1] - s[0][1]); }

inline int winding(const std::vector<Segment> &segments, Flat at) {
    int sum = 0;
    for (const auto &[a, b] : segments)
        if ((a[1] <= at[1]) != (b[1] <= at[1]) && (cross(a, b, at) > 0) == (a[1] < b[1])) sum += a[1] < b[1] ? 1 : -1;
    return sum;
}

inline bool is_filled(GLenum rule, int winding) {
    const bool filled[] = {winding % 2 != 0, winding != 0, winding > 0, winding < 0, std::abs(winding) >= 2};
    return filled[rule - GLU_TESS_WINDING_ODD];
}

inline std::vector<Segment> edges_of(const Polygon &polygon, View view) {
    std::vector<Segment> edges;
    for (const Contour &c : polygon)
        for (size_t k = 0; k < c.size(); k++) edges.push_back({view(c[k]), view(c[(k + 1) % c.size()])});
    return edges;
}

// Twice the signed area that closed chains of segments enclose.
inline long double area_of(const std::vector<Segment> &segments) {
    long double sum = 0;
    for (const auto &[a, b] : segments) sum += cross(segments[0][0], a, b);
    return sum;
}

struct Verdict {
    // NULL if all is right.
    const char *fault = nullptr;
    double area = 0, perimeter = 0;
};

// `slack` is how far a new vertex may be from its place, as a share of the polygon's size.
inline Verdict judge(const Request &request, const Recording &done, View view, double slack, int samples) {
    if (!done.errors.empty()) return {"an error was raised"};
    if (done.is_out_of_order) return {"callbacks are out of order"};
    const std::vector<Segment> input = edges_of(request.polygon, view);
    if (input.empty()) return {done.primitives.empty() ? nullptr : "something came of nothing"};
    Flat low = input[0][0], high = low;
    for (const Segment &edge : input)
        for (int k : {0, 1}) low[k] = std::min(low[k], edge[0][k]), high[k] = std::max(high[k], edge[0][k]);
    const double size = length({low, high});
    const double near = slack * size + 1e-15 * std::max({-low[0], -low[1], high[0], high[1]});

    // Counter-clockwise triangles cover a point as often as their sides wind round it.
    std::vector<Segment> sides, boundary;
    for (const auto &triangle : done.triangles()) {
        const auto at = [&](int k) { return view(done.points.at(triangle[k % 3].point)); };
        if (cross(at(0), at(1), at(2)) < -near * size) return {"a triangle is clockwise"};
        for (int k : {0, 1, 2}) {
            sides.push_back({at(k), at(k + 1)});
            if (triangle[k].flag) boundary.push_back(sides.back());
        }
    }
    for (const auto &[type, v] : done.primitives) {
        if ((type == GL_LINE_LOOP) != (request.mode == Mode::Outlines)) return {"a primitive is of the wrong type"};
        if (request.mode == Mode::EdgeFlags && type != GL_TRIANGLES) return {"flags came with a strip or fan"};
        if (v.size() < 3 || (type == GL_TRIANGLES && v.size() % 3)) return {"a primitive is incomplete"};
        for (size_t k = 0; type == GL_LINE_LOOP && k < v.size(); k++)
            boundary.push_back({view(done.points.at(v[k].point)), view(done.points.at(v[(k + 1) % v.size()].point))});
    }
    const std::set<Segment> marked(boundary.begin(), boundary.end());
    for (const auto &[a, b] : boundary)
        if (a != b && marked.count({b, a})) return {"an inner edge is marked as boundary"};

    std::mt19937_64 random(7);
    std::uniform_real_distribution<double> unit(0, 1);
    for (int sample = 0; sample < samples; sample++) {
        // Half are close beside an edge, where small faults lie.
        const auto &[a, b] = input[random() % input.size()];
        const double along = unit(random), aside = (unit(random) - 0.5) / 4;
        const Flat at = sample % 2 ? Flat{low[0] + along * (high[0] - low[0]), low[1] + unit(random) * (high[1] - low[1])}
                                   : Flat{a[0] + along * (b[0] - a[0]) - aside * (b[1] - a[1]), a[1] + along * (b[1] - a[1]) + aside * (b[0] - a[0])};
        const auto is_close = [&](Segment s) {
            return std::min(s[0][0], s[1][0]) - near <= at[0] && at[0] <= std::max(s[0][0], s[1][0]) + near &&
                   std::abs(cross(s[0], s[1], at)) <= near * length(s);
        };
        if (std::any_of(input.begin(), input.end(), is_close)) continue;
        const int wanted = is_filled(request.rule, winding(input, at));
        if (request.mode != Mode::Outlines && winding(sides, at) != wanted) return {"a point is covered wrongly"};
        if (request.mode != Mode::Triangles && winding(boundary, at) != wanted) return {"the boundary is wrong"};
    }

    for (const auto &[place, parents, weights] : done.combines) {
        const bool is_crossing = weights[2] + weights[3] > 0;
        if (std::abs(weights[0] + weights[1] + weights[2] + weights[3] - 1) > 1e-6) return {"weights do not add up to 1"};
        if (is_crossing && std::abs(weights[0] + weights[1] - 0.5) > 1e-6) return {"a pair of weights is not a half"};
        for (int axis : {0, 1, 2}) {
            double offset = 0;
            for (int k : {0, 1, 2, 3}) offset += weights[k] * (done.points.at(parents[k])[axis] - place[axis]);
            if (std::abs(offset) > 1e-6 * size + near) return {"a new vertex is not the sum of its parents"};
        }
    }
    Verdict verdict{nullptr, double(area_of(request.mode == Mode::Outlines ? boundary : sides) / 2)};
    for (const Segment &edge : boundary) verdict.perimeter += length(edge);
    return verdict;
}

#endif
