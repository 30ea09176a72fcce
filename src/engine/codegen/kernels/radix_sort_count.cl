// The first step of the radix sort, for CUDA alone: adds to `histograms` how often each digit
// occurs in each byte of a row's keys. A group counts a tile of the row in local memory.
//
// Elements are read as unsigned bits, and KEY turns those into a number that has their order.

typedef ${key_type} Key;
#define KEY(bits) ${key_of(bits)}
#define TILE (GROUP_SIZE * ${items})

KERNEL(GROUP_SIZE) hetra_kernel(
    GLOBAL Key* from, GLOBAL u32* histograms, idx length, DIVISOR(tiles), ${first_group}) {
  const idx group = GROUP_ID;
  const int id = LOCAL_ID;
  idx row = group;
  UNRAVEL(tile, row, tiles);
  from += row * length + tile * TILE;
  const int count = min((idx)TILE, length - tile * TILE);

  LOCAL u32 counts[sizeof(Key) * 256];
  for (int i = id; i < sizeof(Key) * 256; i += GROUP_SIZE) counts[i] = 0;
  BARRIER();
  for (int first = id; first < count; first += 16 * GROUP_SIZE) {
    Key bits[16];
    UNROLL for (int i = 0; i < 16; ++i) bits[i] = from[min(first + i * GROUP_SIZE, count - 1)];
    UNROLL for (int i = 0; i < 16; ++i) {
      if (first + i * GROUP_SIZE >= count) break;
      const Key key = KEY(bits[i]);
      UNROLL for (int b = 0; b < sizeof(Key); ++b) {
        atomicAdd(&counts[b * 256 + (key >> 8 * b & 255)], 1);
      }
    }
  }
  BARRIER();
  for (int i = id; i < sizeof(Key) * 256; i += GROUP_SIZE) {
    if (counts[i] != 0) atomicAdd(&histograms[row * (sizeof(Key) * 256) + i], counts[i]);
  }
}
