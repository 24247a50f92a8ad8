// clients ftgl|gle FONT: draws with an unmodified client of GLU's tessellator, and writes the pixels.
#include <FTGL/ftgl.h>
#include <GL/gle.h>
#include <GL/glx.h>

#include <cmath>
#include <cstring>
#include <vector>

#include "library.h"

enum { SIZE = 512 };

static void open_window() {
    Display *display = XOpenDisplay(nullptr);
    REQUIRE(display);
    int wanted[] = {GLX_RGBA, GLX_DEPTH_SIZE, 16, GLX_DOUBLEBUFFER, None};
    XVisualInfo *visual = glXChooseVisual(display, DefaultScreen(display), wanted);
    REQUIRE(visual);
    const Window root = DefaultRootWindow(display);
    XSetWindowAttributes attributes{};
    attributes.colormap = XCreateColormap(display, root, visual->visual, AllocNone);
    const Window window = XCreateWindow(display, root, 0, 0, SIZE, SIZE, 0, visual->depth, InputOutput, visual->visual, CWColormap, &attributes);
    XMapWindow(display, window);
    REQUIRE(glXMakeCurrent(display, window, glXCreateContext(display, visual, nullptr, True)));
}

static void draw_fonts(const char *path) {
    FTPolygonFont flat(path);
    FTExtrudeFont solid(path);
    REQUIRE(flat.FaceSize(90) && solid.FaceSize(110));
    solid.Depth(20);
    flat.Render("Bg&@%8", -1, FTPoint(10, 400));
    flat.Render(L"Åßçø€Ж", -1, FTPoint(10, 280));
    glRotated(25, 1, 1, 0);
    solid.Render("Rea#69", -1, FTPoint(10, 100));
}

// A prism on a star, whose caps GLE has tessellated.
static void draw_extrusion() {
    gleDouble star[14][2], path[4][3] = {{0, 0, 60}, {0, 0, 40}, {0, 0, -40}, {0, 0, -60}}, up[3] = {0, 1, 0};
    for (int k = 0; k < 14; k++) {
        const double radius = k % 2 ? 70 : 200, angle = k * M_PI / 7;
        star[k][0] = radius * std::cos(angle), star[k][1] = radius * std::sin(angle);
    }
    glTranslated(SIZE / 2, SIZE / 2, 0);
    glRotated(30, 1, 0.5, 0);
    gleSetJoinStyle(TUBE_JN_RAW | TUBE_JN_CAP | TUBE_CONTOUR_CLOSED);
    gleExtrusion(14, star, nullptr, up, 4, path, nullptr);
}

int main(int, char **arguments) {
    open_window();
    glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    glOrtho(0, SIZE, 0, SIZE, -1000, 1000);
    // Adding up the front faces shows any overlap, gap or reversed triangle.
    glEnable(GL_CULL_FACE);
    glEnable(GL_BLEND);
    glBlendFunc(GL_ONE, GL_ONE);
    glColor3ub(64, 64, 64);
    std::strcmp(arguments[1], "ftgl") ? draw_extrusion() : draw_fonts(arguments[2]);
    std::vector<unsigned char> pixels(SIZE * SIZE);
    glReadPixels(0, 0, SIZE, SIZE, GL_RED, GL_UNSIGNED_BYTE, pixels.data());
    std::printf("P5 %d %d 255\n", SIZE, SIZE);
    std::fwrite(pixels.data(), 1, pixels.size(), stdout);
}
