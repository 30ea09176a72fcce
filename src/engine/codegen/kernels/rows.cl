// Evaluates a graph that reduces along each row and uses the results again, as a softmax does.
//
// `lanes` work-items hold a row in their registers. The graph runs in stages, each of which ends in
// a fold, and the last in the stores. What a later stage needs is kept in arrays.

#define WIDTH ${width}
#define DEPTH ${depth}

KERNEL(GROUP_SIZE) hetra_kernel(
    ${operands}, idx columns, idx rows, idx lane_shift, ${extents}, ${first_group}) {
  LOCAL struct ALIGNED(16) { u64 words[${state_words}]; } scratch[GROUP_SIZE];
  const idx id = (idx)LOCAL_ID, lanes = (idx)1 << lane_shift, lane = id & (lanes - 1);
  const idx row = (idx)GROUP_ID * (GROUP_SIZE >> lane_shift) + (id >> lane_shift);
#define COLUMN(u) ((lane + u * lanes) * WIDTH)
  // A work-item beyond the last row repeats it, so as to reach the barriers.
  idx index = min(row, rows - 1);
  ${zero_offsets(offset)}
  ${advance(offset, index)}

  ${declare_inputs(depth = DEPTH)}
  UNROLL for (int u = 0; u < DEPTH; ++u) {
    const idx column = COLUMN(u) < columns ? COLUMN(u) : 0;
    ${load(u, offset, column, columns)}
  }

#for ${folds}
  ${declare_kept(depth = DEPTH, width = WIDTH)}
  ${result_type} ${result};
  {
    typedef ${state} State;
    State state = ${start}();
    UNROLL for (int u = 0; u < DEPTH; ++u) {
      UNROLL for (int v = 0; v < WIDTH; ++v) {
        ${compute_stage(u, v)}
        if (COLUMN(u) + v < columns) state = ${merge}(state, ${lift}(${input}, COLUMN(u) + v));
      }
    }
    // The lower lane's state comes first in each merge, so that all lanes get the same bits.
    for (idx gap = 1; gap < lanes; gap *= 2) {
      State other;
      EXCHANGE(other, state, gap, (LOCAL_POINTER State*)scratch);
      state = (id & gap) != 0 ? ${merge}(other, state) : ${merge}(state, other);
    }
    ${result} = ${finish}(state, ${divisor});
  }

#endfor
  UNROLL for (int u = 0; u < DEPTH; ++u) {
    const idx column = COLUMN(u);
    if (column >= columns || row >= rows) break;
    ${declare_outputs}
    UNROLL for (int v = 0; v < WIDTH; ++v) {
      ${compute_last_stage(u, v, column, columns)}
    }
    ${store(offset, column, columns)}
  }
}
