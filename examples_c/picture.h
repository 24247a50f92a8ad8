/* Orders, shades and writes a scene as SVG, one element a piece.
 *
 *     FILE *svg = picture_open("out.svg", 800, 600, "A title");
 *     PictureView view = {.from = {3, -4, 2}, .width = 800, .height = 600};
 *     picture_draw(svg, &scene, NULL, &view);    (as often as there are views to show)
 *     picture_close(svg);
 *
 * Any failure ends the program with a message.
 */
#ifndef PICTURE_H
#define PICTURE_H

#include <locale.h>
#include <math.h>
#include <string.h>
#include <wctype.h>

#include "scene.h"

typedef struct {
    double from[3];             /* the direction from the scene to the eye */
    double up[3];               /* what points up on the page; zeros mean +Z */
    double x, y, width, height; /* the part of the page to fill */
    double edges;               /* how much darker the triangles' outlines are: 0 to 1 */
} PictureView;

static inline void picture_require(int holds, const char *what) {
    if (holds) return;
    perror(what);
    exit(1);
}

static inline void *picture_allocate(size_t count, size_t size) {
    void *memory = calloc(count + 1, size);
    picture_require(memory != NULL, "calloc");
    return memory;
}

/* Writes UTF-8 as XML text. What XML cannot hold, such as a stray byte in a file's name, becomes '?'. */
static inline void picture_text(FILE *svg, const char *text) {
    setlocale(LC_CTYPE, "C.UTF-8");
    for (int length; *text; text += length > 0 ? length : 1) {
        wchar_t letter;
        length = mbtowc(&letter, text, strlen(text));
        if (length < 0 || !iswprint(letter)) fputc('?', svg);
        else if (strchr("<>&", *text)) fprintf(svg, "&#%d;", *text);
        else fwrite(text, 1, length, svg);
    }
}

/* Starts a page with a dark background. The caller may write its own elements to it, too. */
static inline FILE *picture_open(const char *path, int width, int height, const char *title) {
    FILE *svg = fopen(path, "w");
    picture_require(svg != NULL, path);
    fprintf(svg, "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 %d %d' width='%d' height='%d'"
                 " stroke-width='0.7' stroke-linejoin='round'>\n<title>", width, height, width, height);
    picture_text(svg, title);
    fputs("</title>\n<radialGradient id='sky' r='0.75'><stop stop-color='#26364d'/>"
          "<stop offset='1' stop-color='#0d1420'/></radialGradient>\n"
          "<rect width='100%' height='100%' fill='url(#sky)'/>\n", svg);
    return svg;
}

static inline void picture_close(FILE *svg) {
    fputs("</svg>\n", svg);
    picture_require(!ferror(svg) && fclose(svg) == 0, "writing the picture");
}

static inline double picture_dot(const double *a, const double *b) {
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

static inline void picture_normalise(double *v) {
    double length = sqrt(picture_dot(v, v));
    for (int k = 0; k < 3 && length > 0; k++) v[k] /= length;
}

static inline void picture_unit_cross(const double *a, const double *b, double *result) {
    for (int k = 0; k < 3; k++)
        result[k] = a[(k + 1) % 3] * b[(k + 2) % 3] - a[(k + 2) % 3] * b[(k + 1) % 3];
    picture_normalise(result);
}

/* Puts the `eye` well outside the scene, and gives the page's right, up and inward in `axes`. */
static inline void picture_aim(const Scene *scene, const PictureView *view, double eye[3], double axes[3][3]) {
    static const double plus_z[3] = {0, 0, 1};
    double low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY}, size[3];
    for (size_t point = 0; point < scene->point_count; point++)
        for (int k = 0; k < 3; k++)
            low[k] = fmin(low[k], scene->points[point][k]), high[k] = fmax(high[k], scene->points[point][k]);
    for (int k = 0; k < 3; k++) size[k] = high[k] - low[k], axes[2][k] = -view->from[k];
    picture_normalise(axes[2]);
    picture_unit_cross(axes[2], picture_dot(view->up, view->up) > 0 ? view->up : plus_z, axes[0]);
    picture_unit_cross(axes[0], axes[2], axes[1]);
    for (int k = 0; k < 3; k++) eye[k] = (low[k] + high[k]) / 2 - 2 * sqrt(picture_dot(size, size)) * axes[2][k];
}

/* Where `point` is seen from `eye`, as the tangents of the angles to the right and upward. */
static inline void picture_project(const double *point, const double *eye, double axes[3][3], double image[2]) {
    const double ray[3] = {point[0] - eye[0], point[1] - eye[1], point[2] - eye[2]};
    for (int k = 0; k < 2; k++) image[k] = picture_dot(ray, axes[k]) / picture_dot(ray, axes[2]);
}

static inline unsigned picture_palette(unsigned number) {
    static const unsigned palette[8] = {0xf2b544, 0xe4604e, 0x3fb8af, 0x5b8def, 0xe8e4d8, 0x9bc53d, 0xb07cd8, 0xf08a4b};
    return palette[number % 8];
}

/* A triangle's `base` colour under a warm light from the upper left and a cool one from the right. */
static inline unsigned picture_shade(unsigned base, const double *corners[3], double axes[3][3]) {
    static const double key[3] = {-0.36, 0.52, -0.775}, fill[3] = {0.85, -0.1, -0.52};
    static const double key_tint[3] = {1.12, 1.06, 0.96}, fill_tint[3] = {0.13, 0.17, 0.27};
    double first[3], second[3], normal[3], seen[3];
    unsigned colour = 0;
    for (int k = 0; k < 3; k++) first[k] = corners[1][k] - corners[0][k], second[k] = corners[2][k] - corners[0][k];
    picture_unit_cross(first, second, normal);
    /* Either side may face the eye. */
    for (int k = 0; k < 3; k++)
        seen[k] = picture_dot(normal, axes[k]) * copysign(1, -picture_dot(normal, axes[2]));
    for (int k = 0; k < 3; k++) {
        double light = 0.07 + key_tint[k] * pow(fmax(0, 0.2 + 0.8 * picture_dot(seen, key)), 1.6) +
                       fill_tint[k] * fmax(0, picture_dot(seen, fill));
        colour = colour << 8 | (unsigned)fmin(255, (base >> (16 - 8 * k) & 255) * pow(light, 1 / 2.2));
    }
    return colour;
}

static inline unsigned picture_darken(unsigned colour, double amount) {
    unsigned darker = 0;
    for (int shift = 0; shift < 24; shift += 8)
        darker |= (unsigned)((colour >> shift & 255) * (1 - amount)) << shift;
    return darker;
}

/* Paints `scene`, triangulated with `options`, which may be NULL. Returns the number of pieces. */
static inline size_t picture_draw(FILE *svg, const Scene *scene, const trireme_triangulate_options *options,
                                  const PictureView *view) {
    double eye[3], axes[3][3], image[2], low[2] = {INFINITY, INFINITY}, high[2] = {-INFINITY, -INFINITY};
    picture_aim(scene, view, eye, axes);
    trireme_triangulation *pieces = scene_paint_order(scene, options, eye, axes[2]);
    const size_t count = trireme_triangulation_triangle_count(pieces);

    for (size_t corner = 0; corner < 3 * count; corner++) {
        picture_project(scene_piece_corner(scene, pieces, corner), eye, axes, image);
        for (int k = 0; k < 2; k++) low[k] = fmin(low[k], image[k]), high[k] = fmax(high[k], image[k]);
    }
    double scale = 0.92 * fmin(view->width / (high[0] - low[0]), view->height / (high[1] - low[1]));
    double x = view->x + (view->width - scale * (low[0] + high[0])) / 2;
    double y = view->y + (view->height + scale * (low[1] + high[1])) / 2;

    for (size_t piece = 0; piece < count; piece++) {
        const double *corners[3];
        unsigned colour = scene->colours[trireme_triangulation_source_polygons(pieces)[piece]];
        fputs("<polygon points='", svg);
        for (int k = 0; k < 3; k++) {
            corners[k] = scene_piece_corner(scene, pieces, 3 * piece + k);
            picture_project(corners[k], eye, axes, image);
            fprintf(svg, "%s%.2f,%.2f", k ? " " : "", x + scale * image[0], y - scale * image[1]);
        }
        /* A line is (a, b, b) and a dot (a, a, a). */
        if (corners[1] == corners[2]) {
            fprintf(svg, "' stroke='#%06x' stroke-width='2' stroke-linecap='round'/>\n", colour);
            continue;
        }
        /* An outline, even of the same colour, closes the seams that antialiasing leaves. */
        colour = picture_shade(colour, corners, axes);
        fprintf(svg, "' fill='#%06x' stroke='#%06x'/>\n", colour, picture_darken(colour, view->edges));
    }
    trireme_triangulation_destroy(pieces);
    return count;
}

#endif
