/* Orders, shades and writes a TDPACK triangle list as SVG, one <polygon> a triangle.
 *
 *     FILE *svg = picture_open("out.svg", 800, 600, "A title");
 *     PictureView view = {.from = {3, -4, 2}, .width = 800, .height = 600};
 *     picture_draw(svg, rtri, ntri, &view);    (as often as there are views to show)
 *     picture_close(svg);
 *
 * Any failure ends the program with a message.
 */
#ifndef PICTURE_H
#define PICTURE_H

#include <limits.h>
#include <locale.h>
#include <math.h>
#include <ncarg/ncargC.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <wctype.h>

typedef struct {
    double from[3];             /* the direction from the scene to the eye */
    double up[3];               /* what points up on the page; zeros mean +W */
    double x, y, width, height; /* the part of the page to fill */
    const unsigned *colours;    /* 0xRRGGBB for each style number; NULL means a palette of eight */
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

/* Aims TDPACK's eye at the middle of the list, and gives the page's right, up and out in `axes`. */
static inline void picture_aim(const float *rtri, int ntri, const PictureView *view, double axes[3][3]) {
    static const double plus_w[3] = {0, 0, 1};
    double low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY};
    double size[3], middle[3], eye[3], above[3];
    for (size_t t = 0; t < (size_t)ntri; t++)
        for (int k = 0; k < 9; k++) {
            low[k % 3] = fmin(low[k % 3], rtri[10 * t + k]);
            high[k % 3] = fmax(high[k % 3], rtri[10 * t + k]);
        }
    memcpy(axes[2], view->from, sizeof axes[2]);
    picture_normalise(axes[2]);
    picture_unit_cross(picture_dot(view->up, view->up) > 0 ? view->up : plus_w, axes[2], axes[0]);
    picture_unit_cross(axes[2], axes[0], axes[1]);
    for (int k = 0; k < 3; k++) size[k] = high[k] - low[k];
    double distance = 2 * sqrt(picture_dot(size, size));
    for (int k = 0; k < 3; k++) {
        middle[k] = (low[k] + high[k]) / 2;
        eye[k] = middle[k] + distance * axes[2][k];
        above[k] = middle[k] + distance * axes[1][k];
    }
    c_tdseti((char *)"SET", 0);
    c_tdinit(eye[0], eye[1], eye[2], middle[0], middle[1], middle[2], above[0], above[1], above[2], 0);
}

/* The colour of a triangle under a warm light from the upper left and a cool one from the right. */
static inline unsigned picture_shade(const float *triangle, const PictureView *view, double axes[3][3]) {
    static const unsigned palette[8] = {0xf2b544, 0xe4604e, 0x3fb8af, 0x5b8def,
                                        0xe8e4d8, 0x9bc53d, 0xb07cd8, 0xf08a4b};
    static const double key[3] = {-0.36, 0.52, 0.775}, fill[3] = {0.85, -0.1, 0.52};
    static const double key_tint[3] = {1.12, 1.06, 0.96}, fill_tint[3] = {0.13, 0.17, 0.27};
    double first[3], second[3], normal[3], seen[3];
    for (int k = 0; k < 3; k++) {
        first[k] = (double)triangle[3 + k] - triangle[k];
        second[k] = (double)triangle[6 + k] - triangle[k];
    }
    picture_unit_cross(first, second, normal);
    /* Either side may face the eye. */
    for (int k = 0; k < 3; k++)
        seen[k] = picture_dot(normal, axes[k]) * copysign(1, picture_dot(normal, axes[2]));
    size_t style = (size_t)fabsf(triangle[9]);
    unsigned base = view->colours ? view->colours[style] : palette[style % 8], colour = 0;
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

/* A copy of the list, cut where it must be, with its painting order in `order`. Each piece has its
   triangle's index as its style, because a sliver's own normal is too rough to shade by. */
static inline float *picture_order(const float *rtri, int ntri, int *count, int **order) {
    picture_require(ntri <= 1 << 24, "more triangles than a float can number");
    for (int mtri = 2 * ntri + 1000;; mtri *= 2) {
        float *pieces = (float *)picture_allocate(mtri, 10 * sizeof(float));
        float *scratch = (float *)picture_allocate(mtri, 2 * sizeof(float));
        *order = (int *)picture_allocate(mtri, sizeof(int));
        memcpy(pieces, rtri, 10 * sizeof(float) * ntri);
        for (int t = 0; t < ntri; t++) pieces[10 * (size_t)t + 9] = (float)t;
        *count = ntri;
        c_tdotri(pieces, mtri, count, scratch, *order, 1);
        free(scratch);
        if (*count < mtri) return pieces;
        picture_require(mtri <= INT_MAX / 2, "too many pieces");
        free(pieces);
        free(*order);
    }
}

/* Paints the `ntri` records of `rtri`, which stay as they are. Returns how many polygons that took. */
static inline int picture_draw(FILE *svg, const float *rtri, int ntri, const PictureView *view) {
    double axes[3][3], low[2] = {INFINITY, INFINITY}, high[2] = {-INFINITY, -INFINITY};
    int count, *order;
    if (ntri <= 0) return 0;
    picture_aim(rtri, ntri, view, axes);
    float *pieces = picture_order(rtri, ntri, &count, &order);

    /* Each vertex's U and V give way to its place in the image. */
    for (size_t corner = 0; corner < 3 * (size_t)count; corner++) {
        float *point = pieces + corner / 3 * 10 + corner % 3 * 3;
        c_tdprpt(point[0], point[1], point[2], &point[0], &point[1]);
        for (int k = 0; k < 2; k++) low[k] = fmin(low[k], point[k]), high[k] = fmax(high[k], point[k]);
    }
    double scale = 0.92 * fmin(view->width / (high[0] - low[0]), view->height / (high[1] - low[1]));
    double x = view->x + (view->width - scale * (low[0] + high[0])) / 2;
    double y = view->y + (view->height + scale * (low[1] + high[1])) / 2;

    for (int rank = 0; rank < count; rank++) {
        const float *piece = pieces + 10 * (size_t)(order[rank] - 1);
        unsigned colour = picture_shade(rtri + 10 * (size_t)piece[9], view, axes);
        fputs("<polygon points='", svg);
        for (int k = 0; k < 9; k += 3)
            fprintf(svg, "%s%.2f,%.2f", k ? " " : "", x + scale * piece[k], y - scale * piece[k + 1]);
        /* An outline, even of the same colour, closes the seams that antialiasing leaves. */
        fprintf(svg, "' fill='#%06x' stroke='#%06x'/>\n", colour, picture_darken(colour, view->edges));
    }
    free(pieces);
    free(order);
    return count;
}

#endif
