/* Generated scenes: balls, boxes and cones that stand on a hazy plain, with their true masks and depths. */
#ifndef EXAMPLES_SCENES_H
#define EXAMPLES_SCENES_H

#include <stdint.h>

enum { SCENE_SIDE = 96, SCENE_PIXELS = SCENE_SIDE * SCENE_SIDE };

/* Draws the scene with that number. For each pixel, `image` gets RGB, `mask` 1 for an object or else 0, and
 * `depth` a value from 0 at the viewer's feet to 1 at the horizon and in the sky. */
void draw_scene(uint64_t number, uint8_t *image, float *mask, float *depth);

#endif
