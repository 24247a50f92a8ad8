/* Makes a planet from a seed, and draws it as an oval map beside a globe.
 *
 *     planet SEED OUT.svg
 *
 * One mesh serves both views. It is closed, so continents grow across the seam with no special case.
 */
#include <trireme.h>

#include "picture.h"

enum { POINTS = 5000, CONTINENTS = 6, WAVES = 40 };
static const double PI = 3.14159265358979323846, LAND_SHARE = 0.36;

typedef struct {
    trireme_world *world;
    size_t triangle_count, vertex_count;
    const uint32_t *corners, *twins, *welded;
    const double *xy;
    double (*position)[3]; /* of each vertex, on the unit sphere */
    double *height;        /* of each vertex: steps inland, or out to sea if negative */
    char *is_land;         /* for each triangle */
    double waves[WAVES][4];
} Planet;

static void require(int holds) {
    if (holds) return;
    fprintf(stderr, "%s\n", trireme_last_error());
    exit(1);
}

/* A number in [0, 1). */
static double chance(uint64_t *state) {
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return (double)(*state >> 40) / (1 << 24);
}

/* Moves each point to the middle of its triangles, which evens them out. */
static void relax(double *xy) {
    trireme_world *world = trireme_world_on_map(xy, POINTS, 0);
    require(world != NULL);
    size_t count = trireme_world_triangle_count(world);
    const uint32_t *corners = trireme_world_triangles(world);
    const double *points = trireme_world_points(world);
    double *areas = picture_allocate(count, sizeof *areas);
    double(*sums)[3] = picture_allocate(trireme_world_vertex_count(world), sizeof *sums);
    require(trireme_world_measure(world, areas, NULL) == TRIREME_OK);
    for (size_t edge = 0; edge < 3 * count; edge++)
        for (size_t other = edge / 3 * 3; other < edge / 3 * 3 + 3; other++) {
            sums[corners[edge]][0] += areas[edge / 3] * points[2 * corners[other]];
            sums[corners[edge]][1] += areas[edge / 3] * points[2 * corners[other] + 1];
            sums[corners[edge]][2] += areas[edge / 3];
        }
    for (int k = 0; k < 2 * POINTS; k++)
        if (sums[k / 2][2] > 0) xy[k] = sums[k / 2][k % 2] / sums[k / 2][2];
    free(sums);
    free(areas);
    trireme_world_destroy(world);
}

static void make_mesh(Planet *planet, uint64_t seed) {
    static double xy[2 * POINTS];
    require(trireme_world_random_points(seed, POINTS, xy) == TRIREME_OK);
    for (int pass = 0; pass < 4; pass++) relax(xy);
    require((planet->world = trireme_world_on_map(xy, POINTS, 0)) != NULL);
    planet->triangle_count = trireme_world_triangle_count(planet->world);
    planet->vertex_count = trireme_world_vertex_count(planet->world);
    planet->corners = trireme_world_triangles(planet->world);
    planet->twins = trireme_world_twins(planet->world);
    planet->welded = trireme_world_welded(planet->world);
    planet->xy = trireme_world_points(planet->world);
    planet->position = picture_allocate(planet->vertex_count, sizeof *planet->position);
    for (size_t vertex = 0; vertex < planet->vertex_count; vertex++) {
        double place[2], *position = planet->position[vertex];
        require(trireme_world_to_lonlat(planet->xy + 2 * vertex, 1, place) == TRIREME_OK);
        position[0] = cos(place[1]) * cos(place[0]);
        position[1] = cos(place[1]) * sin(place[0]);
        position[2] = sin(place[1]);
    }
}

/* Smooth noise at a vertex, from the waves `first` and after, of which later ones are shorter. */
static double noise(const Planet *planet, uint32_t vertex, int first) {
    double sum = 0;
    for (int k = first; k < WAVES; k++)
        sum += sin(picture_dot(planet->waves[k], planet->position[vertex]) + planet->waves[k][3]) / (6 + k);
    return 3 * sum;
}

/* Each step, the most inviting of a few triangles beside the land joins it. */
static void grow_continents(Planet *planet, uint64_t *dice) {
    uint32_t *shore = picture_allocate(3 * planet->triangle_count + CONTINENTS, sizeof *shore);
    size_t shore_count = 0, land_count = 0;
    for (; shore_count < CONTINENTS; shore_count++) {
        /* The first starts on the seam, and the others at even steps round the world. */
        double place[2] = {PI + 2 * PI * shore_count / CONTINENTS, (shore_count % 2 ? -0.8 : 0.8) * chance(dice)};
        require(trireme_world_from_lonlat(place, 1, place) == TRIREME_OK);
        require(trireme_world_locate(planet->world, place, 1, &shore[shore_count]) == TRIREME_OK);
    }
    while (land_count < LAND_SHARE * planet->triangle_count) {
        size_t best = 0;
        double best_appeal = -INFINITY;
        for (int tries = land_count < 400 ? 1 : 5; tries > 0; tries--) {
            size_t pick = (size_t)(chance(dice) * shore_count);
            uint32_t vertex = planet->corners[3 * shore[pick]];
            /* The middle of the seam, where x is -1, is favoured so that land will run across it. */
            double appeal = noise(planet, vertex, 0) + pow(fmin(0, planet->position[vertex][0]), 8);
            if (appeal > best_appeal) best = pick, best_appeal = appeal;
        }
        uint32_t triangle = shore[best];
        shore[best] = shore[--shore_count];
        if (planet->is_land[triangle]) continue;
        planet->is_land[triangle] = 1;
        land_count++;
        for (int k = 0; k < 3; k++)
            if (!planet->is_land[planet->twins[3 * triangle + k] / 3])
                shore[shore_count++] = planet->twins[3 * triangle + k] / 3;
    }
    free(shore);
}

/* A triangle with two neighbours of the other kind joins them. Lists the land, and counts it. */
static size_t wear_coasts(Planet *planet, uint32_t *land) {
    size_t land_count = 0;
    for (int pass = 0; pass < 3; pass++)
        for (uint32_t triangle = 0; triangle < planet->triangle_count; triangle++) {
            int neighbours = 0;
            for (int k = 0; k < 3; k++) neighbours += planet->is_land[planet->twins[3 * triangle + k] / 3];
            planet->is_land[triangle] = neighbours >= 2;
        }
    for (uint32_t triangle = 0; triangle < planet->triangle_count; triangle++)
        if (planet->is_land[triangle]) land[land_count++] = triangle;
    return land_count;
}

/* The land rises, and the sea floor falls, with the number of edges to the nearest coast. */
static void raise_land(Planet *planet) {
    enum { FURTHEST = 8 };
    double *steps = picture_allocate(planet->vertex_count, sizeof *steps);
    for (size_t vertex = 0; vertex < planet->vertex_count; vertex++) steps[vertex] = FURTHEST;
    for (int pass = 0; pass < FURTHEST; pass++)
        for (size_t edge = 0; edge < 3 * planet->triangle_count; edge++) {
            uint32_t twin = planet->twins[edge];
            double *here = &steps[planet->welded[planet->corners[edge]]];
            int is_coast = planet->is_land[edge / 3] != planet->is_land[twin / 3];
            *here = is_coast ? 0 : fmin(*here, 1 + steps[planet->welded[planet->corners[twin]]]);
        }
    for (size_t edge = 0; edge < 3 * planet->triangle_count; edge++) {
        uint32_t vertex = planet->corners[edge];
        double size = steps[planet->welded[vertex]] * exp(0.9 * noise(planet, vertex, WAVES / 3));
        planet->height[vertex] = planet->is_land[edge / 3] ? size : -size;
    }
    free(steps);
}

static unsigned blend(unsigned from, unsigned to, double share) {
    unsigned colour = 0;
    share = fmin(1, fmax(0, share));
    for (int shift = 0; shift < 24; shift += 8)
        colour |= (unsigned)((from >> shift & 255) * (1 - share) + (to >> shift & 255) * share) << shift;
    return colour;
}

/* A triangle's colour, by its height, its latitude and its slope towards the north-west. */
static unsigned paint(const Planet *planet, size_t triangle) {
    static const unsigned sea[] = {0x5cc0cf, 0x2f93bd, 0x2272a8, 0x1c5b94, 0x194c83, 0x174275, 0x153a69};
    static const unsigned land[] = {0xb9cf84, 0x72b061, 0x4d9254, 0x7f9459, 0xa08c68, 0xb5a99b, 0xf6f7f9};
    const uint32_t *corners = planet->corners + 3 * triangle;
    double height = 0, polar = 0, slope = 0, area = 0;
    for (int k = 0; k < 3; k++) {
        const double *from = planet->xy + 2 * corners[(k + 1) % 3], *to = planet->xy + 2 * corners[(k + 2) % 3];
        height += fabs(planet->height[corners[k]]) / 3;
        polar += fabs(planet->position[corners[k]][2]) / 3;
        slope += planet->height[corners[k]] * (to[0] - from[0] + to[1] - from[1]);
        area += from[1] * to[0] - from[0] * to[1];
    }
    int is_land = planet->is_land[triangle];
    double level = fmin(5.999, height * (is_land ? 0.8 : 0.85));
    const unsigned *ramp = (is_land ? land : sea) + (int)level;
    unsigned colour = blend(ramp[0], ramp[1], level - (int)level);
    colour = blend(colour, 0xeaf3f8, (polar + 0.03 * noise(planet, corners[0], 0) - (is_land ? 0.88 : 0.955)) * 30);
    slope = tanh(slope / area / 50) * (is_land ? 0.3 : 0.035);
    return blend(colour, slope > 0 ? 0xfffbe8 : 0x10203a, fabs(slope));
}

/* Adds a vertex to the scene: x and y on the page, and z into it. */
typedef void View(const Planet *planet, uint32_t vertex, Scene *scene);

static void map_view(const Planet *planet, uint32_t vertex, Scene *scene) {
    scene_point(scene, 430 + 125 * planet->xy[2 * vertex], 230 - 125 * planet->xy[2 * vertex + 1], 0);
}

/* The globe has the seam on the reader's side. */
static void globe_view(const Planet *planet, uint32_t vertex, Scene *scene) {
    static const double right[3] = {0.8, -0.6, 0}, up[3] = {0.168, 0.224, 0.96}, in[3] = {0.576, 0.768, -0.28};
    const double *at = planet->position[vertex];
    scene_point(scene, 1065 + 196 * picture_dot(at, right), 230 - 196 * picture_dot(at, up), 196 * picture_dot(at, in));
}

/* Paints the triangles, and the coasts as lines on them, in a parallel view. */
static void draw(FILE *svg, const Planet *planet, const trireme_loops *coasts, View *view) {
    Scene scene = {0};
    for (uint32_t vertex = 0; vertex < planet->vertex_count; vertex++) view(planet, vertex, &scene);
    for (size_t triangle = 0; triangle < planet->triangle_count; triangle++) {
        scene_polygon(&scene, paint(planet, triangle));
        for (int k = 0; k < 3; k++) scene_corner(&scene, planet->corners[3 * triangle + k]);
    }
    for (uint32_t rank = 0; rank < trireme_loops_starts(coasts)[trireme_loops_count(coasts)]; rank++) {
        uint32_t edge = trireme_loops_edges(coasts)[rank];
        scene_polygon(&scene, 0xfdf3cf);
        scene_corner(&scene, planet->corners[edge]), scene_corner(&scene, planet->corners[edge / 3 * 3 + (edge + 1) % 3]);
    }
    trireme_triangulation *pieces = scene_paint_order(&scene, NULL, NULL, (double[]){0, 0, 1});
    for (size_t piece = 0; piece < trireme_triangulation_triangle_count(pieces); piece++) {
        const double *a = scene_piece_corner(&scene, pieces, 3 * piece), *b = scene_piece_corner(&scene, pieces, 3 * piece + 1);
        const double *c = scene_piece_corner(&scene, pieces, 3 * piece + 2);
        unsigned colour = scene.colours[trireme_triangulation_source_polygons(pieces)[piece]];
        if (b == c)
            fprintf(svg, "<path d='M%.1f,%.1fL%.1f,%.1f' stroke='#%06x' stroke-width='1.1' stroke-linecap='round'/>\n",
                    a[0], a[1], b[0], b[1], colour);
        else
            fprintf(svg, "<polygon points='%.1f,%.1f %.1f,%.1f %.1f,%.1f' fill='#%06x' stroke='#%06x'/>\n",
                    a[0], a[1], b[0], b[1], c[0], c[1], colour, picture_darken(colour, 0.07));
    }
    trireme_triangulation_destroy(pieces);
    scene_free(&scene);
}

int main(int argc, char **argv) {
    if (argc != 3) return fputs("usage: planet SEED OUT.svg\n", stderr), 2;
    uint64_t seed = strtoull(argv[1], NULL, 10), dice = seed;
    Planet planet;
    make_mesh(&planet, seed);
    for (int k = 0; k < 4 * WAVES; k++)
        planet.waves[k / 4][k % 4] = (2 * chance(&dice) - 1) * 4 * pow(1.055, k / 4);
    planet.is_land = picture_allocate(planet.triangle_count, 1);
    planet.height = picture_allocate(planet.vertex_count, sizeof *planet.height);
    uint32_t *land = picture_allocate(planet.triangle_count, sizeof *land);
    grow_continents(&planet, &dice);
    size_t land_count = wear_coasts(&planet, land);
    raise_land(&planet);
    trireme_loops *coasts = trireme_world_outline(planet.world, land, land_count);
    require(coasts != NULL);

    FILE *svg = picture_open(argv[2], 1300, 460, "A planet, as a map and as a globe");
    fputs("<radialGradient id='air'><stop offset='0.88' stop-color='#7cc4ff' stop-opacity='0.55'/>"
          "<stop offset='0.93' stop-color='#5aa5f0' stop-opacity='0.15'/>"
          "<stop offset='1' stop-color='#5aa5f0' stop-opacity='0'/></radialGradient>\n"
          "<radialGradient id='sun' cx='0.34' cy='0.3' r='0.76'><stop stop-color='#fff6dc' stop-opacity='0.2'/>"
          "<stop offset='0.45' stop-color='#071226' stop-opacity='0'/>"
          "<stop offset='0.75' stop-color='#071226' stop-opacity='0.35'/>"
          "<stop offset='1' stop-color='#040a18' stop-opacity='0.88'/></radialGradient>\n"
          "<circle cx='1065' cy='230' r='220' fill='url(#air)'/>\n", svg);
    draw(svg, &planet, coasts, map_view);
    draw(svg, &planet, coasts, globe_view);
    fputs("<circle cx='1065' cy='230' r='196.5' fill='url(#sun)'/>\n"
          "<ellipse cx='430' cy='230' rx='393' ry='196.6' fill='none' stroke='#9cc8ee' stroke-width='1.2'/>\n", svg);
    picture_close(svg);
    printf("%zu triangles, %zu of them land, with %zu coastlines\n", planet.triangle_count, land_count,
           trireme_loops_count(coasts));

    trireme_loops_destroy(coasts);
    trireme_world_destroy(planet.world);
    free(land);
    free(planet.height);
    free(planet.is_land);
    free(planet.position);
    return 0;
}
