/* Generated scenes. An object's depth shows in its size, its haze and where it meets the ground. */
#include "scenes.h"

#include <math.h>
#include <stdbool.h>

enum { FEWEST_OBJECTS = 2, MOST_OBJECTS = 6 };

typedef enum { BALL, BOX, CONE, SHAPES } shape;

typedef struct {
    float rgb[3];
} colour;

typedef struct {
    uint64_t random;
    float horizon; /* A row. */
    colour haze;
    uint8_t *image;
    float *mask, *depth;
} canvas;

/* SplitMix64 (Steele, Lea and Flood, 2014). */
static float between(canvas *scene, float low, float high) {
    uint64_t bits = scene->random += UINT64_C(0x9e3779b97f4a7c15);
    bits = (bits ^ bits >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    bits = (bits ^ bits >> 27) * UINT64_C(0x94d049bb133111eb);
    return low + (high - low) * (float)((bits ^ bits >> 31) >> 40) * 0x1p-24F;
}

static colour colour_between(canvas *scene, colour low, colour high) {
    for (int c = 0; c < 3; c++)
        low.rgb[c] = between(scene, low.rgb[c], high.rgb[c]);
    return low;
}

/* Any hue, with one channel high and another low. */
static colour vivid_colour(canvas *scene) {
    const int high = (int)between(scene, 0, 3), low = (high + 1 + (int)between(scene, 0, 2)) % 3;
    colour surface = colour_between(scene, (colour){{0, 0, 0}}, (colour){{1, 1, 1}});
    surface.rgb[high] = 0.7F + 0.3F * surface.rgb[high];
    surface.rgb[low] *= 0.3F;
    return surface;
}

static void paint(canvas *scene, int x, int y, colour surface, float light, float depth, bool is_object) {
    const int pixel = y * SCENE_SIDE + x;
    const float haze = 0.6F * depth * depth, grain = between(scene, -0.03F, 0.03F);
    for (int c = 0; c < 3; c++) {
        const float value = (1 - haze) * light * surface.rgb[c] + haze * scene->haze.rgb[c] + grain;
        scene->image[3 * pixel + c] = (uint8_t)(value < 0 ? 0 : value > 1 ? 255 : 255 * value);
    }
    scene->mask[pixel] = is_object;
    scene->depth[pixel] = depth;
}

static void draw_background(canvas *scene) {
    const colour sky = colour_between(scene, (colour){{0.3F, 0.5F, 0.7F}}, (colour){{0.6F, 0.8F, 1}});
    const colour ground =
        colour_between(scene, (colour){{0.25F, 0.3F, 0.15F}}, (colour){{0.5F, 0.55F, 0.3F}});
    const float tile = between(scene, 0.3F, 0.7F), shift = between(scene, 100, 200);
    for (int y = 0; y < SCENE_SIDE; y++) {
        const float nearness = ((float)y - scene->horizon) / (SCENE_SIDE - scene->horizon);
        const float tiles_away = 1 / (tile * (nearness + 0.15F));
        for (int x = 0; x < SCENE_SIDE; x++) {
            if (nearness < 0) {
                paint(scene, x, y, sky, 0.6F + 0.4F * (float)y / scene->horizon, 1, false);
            } else {
                const int across = (int)(shift + tiles_away * ((float)x / SCENE_SIDE - 0.5F) * 2);
                paint(scene, x, y, ground, (across + (int)tiles_away) % 2 ? 1 : 0.8F, 1 - nearness, false);
            }
        }
    }
}

/* u and v run from -1 to 1, rightward and downward. */
static bool covers(shape kind, float u, float v) {
    if (kind == BALL)
        return u * u + v * v <= 1;
    return fabsf(v) <= 1 && fabsf(u) <= (kind == BOX ? 0.8F : (v + 1) / 2);
}

static void draw_object(canvas *scene, float depth) {
    const shape kind = (shape)between(scene, 0, SHAPES);
    const colour surface = vivid_colour(scene);
    const float radius = between(scene, 16, 24) * (1.1F - depth), centre_x = between(scene, 0, SCENE_SIDE);
    const float centre_y = scene->horizon + (1 - depth) * (SCENE_SIDE - scene->horizon) - radius;
    for (int y = (int)fmaxf(centre_y - radius, 0); y < (int)fminf(centre_y + radius + 1, SCENE_SIDE); y++) {
        for (int x = (int)fmaxf(centre_x - radius, 0); x < (int)fminf(centre_x + radius + 1, SCENE_SIDE);
             x++) {
            const float u = ((float)x - centre_x) / radius, v = ((float)y - centre_y) / radius;
            if (covers(kind, u, v))
                paint(scene, x, y, surface, 0.85F - 0.15F * u - 0.1F * v, depth, true);
        }
    }
}

void draw_scene(uint64_t number, uint8_t *image, float *mask, float *depth) {
    canvas scene = {.random = number};
    scene.image = image;
    scene.mask = mask;
    scene.depth = depth;
    scene.horizon = between(&scene, 25, 50);
    scene.haze = colour_between(&scene, (colour){{0.7F, 0.75F, 0.8F}}, (colour){{0.85F, 0.9F, 0.95F}});
    draw_background(&scene);
    const int count = (int)between(&scene, FEWEST_OBJECTS, MOST_OBJECTS + 1);
    for (int left = count; left > 0; left--) /* The farthest first. */
        draw_object(&scene, 0.8F * ((float)left - between(&scene, 0, 1)) / (float)count);
}
