/* Draws the scene of frames.rs with raycastlib. docs/grids.md says how to use it.
 *
 * Standard input is 32-bit numbers: the grid's side, each cell's wall (0 for none), six pictures of
 * 64 x 64 (four walls, floor, ceiling), a count of views, and x, y and angle for each.
 * It prints the seconds that they all took. An argument names a PPM for the last frame. */

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#define RCL_PIXEL_FUNCTION pixel
#define RCL_COMPUTE_FLOOR_TEXCOORDS 1
#define RCL_VERTICAL_FOV 272 /* square pixels at 90 degrees and 16:9 */
#include "raycastlib.h"

enum { WIDTH = 1280, HEIGHT = 720, FLOOR = 4, CEILING = 5 };

static int32_t side, *cells;
static uint32_t pictures[6][64][64];
/* By columns, the order in which it draws. That spares it the transposing that a screen needs. */
uint32_t frame[WIDTH][HEIGHT];

static RCL_Unit wall_at(int16_t x, int16_t y) {
  return x >= 0 && y >= 0 && x < side && y < side ? cells[y * side + x] : 1;
}

static RCL_Unit height_at(int16_t x, int16_t y) { return wall_at(x, y) ? RCL_U : 0; }

static inline uint32_t lit(uint32_t texel, RCL_Unit depth) {
  uint32_t light = 256 - RCL_min(depth >> 6, 180);
  return ((texel & 0xFF00FF) * light >> 8 & 0xFF00FF) | ((texel & 0xFF00) * light >> 8 & 0xFF00);
}

__attribute__((always_inline)) inline void pixel(RCL_PixelInfo *p) {
  int x = p->position.x, y = p->position.y;
  int u = p->texCoords.x >> 4 & 63, v = p->texCoords.y >> 4 & 63;
  if (p->isWall) {
    frame[x][y] = lit(pictures[(p->hit.type - 1) & 3][u][v], p->depth);
  } else if (p->isFloor) {
    /* It gives a ceiling no coordinates, and advises mirroring the floor's. */
    frame[x][y] = lit(pictures[FLOOR][u][v], p->depth);
    frame[x][HEIGHT - 1 - y] = lit(pictures[CEILING][u][v], p->depth);
  }
}

static void *take(void *place, size_t numbers) {
  if (!place || fread(place, 4, numbers, stdin) != numbers) exit(1);
  return place;
}

int main(int argc, char **argv) {
  int32_t count;
  take(&side, 1);
  cells = take(malloc(4 * side * side), side * side);
  take(pictures, 6 * 64 * 64);
  take(&count, 1);
  int32_t (*views)[3] = take(malloc(12 * count), 3 * count);

  RCL_Camera camera;
  RCL_initCamera(&camera);
  camera.resolution = (RCL_Vector2D){WIDTH, HEIGHT};
  camera.height = RCL_U / 2;
  RCL_RayConstraints limits = {.maxHits = 1, .maxSteps = 2 * side};
  struct timespec start, end;
  timespec_get(&start, TIME_UTC);
  for (int i = 0; i < count; i++) {
    camera.position = (RCL_Vector2D){views[i][0], views[i][1]};
    camera.direction = views[i][2];
    RCL_renderSimple(camera, height_at, wall_at, 0, limits);
  }
  timespec_get(&end, TIME_UTC);
  printf("%f\n", end.tv_sec - start.tv_sec + (end.tv_nsec - start.tv_nsec) / 1e9);

  FILE *out = argc > 1 ? fopen(argv[1], "wb") : NULL;
  if (!out) return argc > 1;
  fprintf(out, "P6 %d %d 255\n", WIDTH, HEIGHT);
  for (int i = 0; i < WIDTH * HEIGHT; i++) fwrite(&frame[i % WIDTH][i / WIDTH], 3, 1, out);
  return fclose(out);
}
