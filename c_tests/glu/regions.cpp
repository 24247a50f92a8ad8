// regions OURS [FILE.json...]: runs generated tangles, or else the files' polygons, through our library
// and libGLU. Ours must always be right, and agree with libGLU wherever that is right too.
#include <fstream>

#include "judge.h"

static int compared, original_wrong;

static Verdict check(const Library &ours, const Library &original, const Request &request, View view, bool is_exact) {
    const Recording mine = record(ours, request), theirs = record(original, request);
    const int samples = mine.points.size() > 2000 ? 16 : 100;
    const Verdict verdict = judge(request, mine, view, 1e-12, samples), other = judge(request, theirs, view, 1e-6, samples);
    // The judge should mostly accept libGLU, but for its crossings at map coordinates, which are floats.
    if (std::all_of(mine.points.begin(), mine.points.end(), [](Point p) { return std::abs(p[0]) + std::abs(p[1]) + std::abs(p[2]) < 1e5; }))
        compared++, original_wrong += other.fault != nullptr;
    if (verdict.fault) return verdict;
    if (other.fault || !is_exact) return {};
    // On a small lattice nothing is closer than rounding, so the two must find the same shape.
    if (std::abs(verdict.area - other.area) > 1e-4) return {"libGLU's area differs"};
    if (std::abs(verdict.perimeter - other.perimeter) > 1e-4 && mine.combines.empty()) return {"libGLU's perimeter differs"};
    if (request.mode == Mode::Outlines && mine.combines.empty() && theirs.combines.empty() && mine.primitives.size() != theirs.primitives.size())
        return {"libGLU has another number of outlines"};
    return {};
}

// `axis` is the one along which the polygon is best seen. Each rule, mode and kind of normal is tried.
static void check_all(const Library &ours, const Library &original, const Polygon &polygon, int axis, bool is_exact, int step = 1) {
    const View front{(axis + 1) % 3, (axis + 2) % 3}, back{front.up, front.right};
    const std::vector<Segment> edges = edges_of(polygon, front);
    long double terms = 0;
    for (const auto &[a, b] : edges) terms += std::abs(cross(edges[0][0], a, b));
    const long double area = area_of(edges);
    for (int way = 0; way < 45; way += step) {
        Request request{polygon, GLenum(GLU_TESS_WINDING_ODD + way % 5), {0, 0, 0}, Mode(way / 5 % 3)};
        const int side = way / 15 - 1;
        request.normal[axis] = side, request.normal[front.up] = 0.3 * side;
        // Where the areas cancel, either side will do.
        if (side == 0 && std::abs(area) <= 1e-9 * terms) continue;
        Verdict verdict = check(ours, original, request, (side ? side > 0 : area > 0) ? front : back, is_exact);
        request.combines = false;
        if (!verdict.fault && !record(ours, request).errors.empty() && record(original, request).errors.empty())
            verdict.fault = "it needs a combine callback, and libGLU does not";
        if (!verdict.fault) continue;
        std::fprintf(stderr, "%s (axis %d, way %d):\n", verdict.fault, axis, way);
        for (const Contour &contour : edges.size() < 100 ? polygon : Polygon{}) {
            for (const Point &p : contour) std::fprintf(stderr, "(%.17g %.17g %.17g) ", p[0], p[1], p[2]);
            std::fprintf(stderr, "\n");
        }
        std::exit(1);
    }
}

static void check_tangles(const Library &ours, const Library &original, int count) {
    std::mt19937_64 random(2027);
    std::uniform_real_distribution<double> unit(0, 1);
    for (int round = 0; round < count; round++) {
        // On a lattice, anywhere, anywhere in a tilted plane, and anywhere at map coordinates.
        const int kind = round % 4, axis = int(random() % 3);
        Polygon polygon(1 + random() % 3);
        for (Contour &contour : polygon)
            for (size_t corners = 1 + random() % 8; contour.size() < corners;) {
                double u = kind ? 6 * unit(random) : double(random() % 6), v = kind ? 6 * unit(random) : double(random() % 6);
                Point &point = contour.emplace_back();
                point[axis] = kind == 2 ? 0.4 * u - 0.7 * v : 3;
                point[(axis + 1) % 3] = u + (kind == 3 ? 512345.67 : 0), point[(axis + 2) % 3] = v + (kind == 3 ? 5800000.1 : 0);
            }
        check_all(ours, original, polygon, axis, kind == 0);
    }
}

// A clockwise triangle so small that the products of its coordinates are 0.
static void check_tiny(const Library &ours) {
    const double size = 1e-200;
    const Recording done = record(ours, {{{{0, 0, 0}, {0, size, 0}, {size, 0, 0}}}, GLU_TESS_WINDING_ODD, {0, 0, 1}});
    const auto corners = done.triangles().at(0);
    REQUIRE(corners[0].point == (corners[1].point + 1) % 3);
}

// Each kind of wrong output must be caught, or the judge proves nothing.
static void check_the_judge(const Library &ours) {
    Request request{{{{0, 0, 0}, {4, 0, 0}, {4, 4, 0}, {0, 4, 0}}, {{2, 2, 0}, {6, 2, 0}, {6, 6, 0}, {2, 6, 0}}}, GLU_TESS_WINDING_ODD, {0, 0, 1}, Mode::EdgeFlags};
    const auto is_caught = [&](void (*spoil)(Recording &, std::vector<Recording::Vertex> &)) {
        Recording done = record(ours, request);
        REQUIRE(!judge(request, done, {0, 1}, 1e-12, 400).fault);
        spoil(done, done.primitives[0].vertices);
        return judge(request, done, {0, 1}, 1e-12, 400).fault != nullptr;
    };
    REQUIRE(is_caught([](Recording &, auto &v) { v.resize(v.size() - 3); }));
    REQUIRE(is_caught([](Recording &, auto &v) { v.insert(v.end(), {v[0], v[1], v[2]}); }));
    REQUIRE(is_caught([](Recording &, auto &v) { std::swap(v[0].point, v[1].point); }));
    REQUIRE(is_caught([](Recording &, auto &v) { for (auto &vertex : v) vertex.flag = true; }));
    REQUIRE(is_caught([](Recording &, auto &v) { for (auto &vertex : v) vertex.flag = false; }));
    REQUIRE(is_caught([](Recording &done, auto &) { done.combines[0].place[2] += 0.01; }));
    REQUIRE(is_caught([](Recording &done, auto &) { done.combines[0].weights[3] += 0.01f; }));
    request.mode = Mode::Outlines;
    REQUIRE(is_caught([](Recording &, auto &v) { std::reverse(v.begin(), v.end()); }));
    REQUIRE(is_caught([](Recording &done, auto &) { done.primitives.pop_back(); }));
}

// A file is an array of polygons, each an array of contours of points. Only x and y are kept.
static std::vector<Polygon> read_polygons(const char *path) {
    std::vector<Polygon> polygons;
    std::ifstream file(path);
    REQUIRE(file);
    int depth = 0;
    for (char mark; file >> mark;) {
        depth += (mark == '[') - (mark == ']');
        if (mark == '[' && depth == 2) polygons.emplace_back();
        if (mark == '[' && depth == 3) polygons.back().emplace_back();
        if (Point point{}; mark == '[' && depth == 4 && file >> point[0] >> mark >> point[1]) polygons.back().back().push_back(point);
    }
    return polygons;
}

int main(int count, char **arguments) {
    const Library ours(arguments[1]), original("libGLU.so.1");
    check_the_judge(ours);
    check_tiny(ours);
    if (count == 2) check_tangles(ours, original, std::getenv("TANGLES") ? std::atoi(std::getenv("TANGLES")) : 400);
    for (int file = 2; file < count; file++) {
        std::fprintf(stderr, "%s\n", arguments[file]);
        for (const Polygon &polygon : read_polygons(arguments[file]))
            // A step of 11 still takes each rule, mode and kind of normal once.
            check_all(ours, original, polygon, 2, false, edges_of(polygon, {0, 1}).size() > 2000 ? 11 : 1);
    }
    std::fprintf(stderr, "%d comparisons, in %d of which libGLU was wrong\n", compared, original_wrong);
    REQUIRE(compared > 0 && original_wrong < compared / 50);
}
