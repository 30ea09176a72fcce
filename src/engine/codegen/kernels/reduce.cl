// Reduces the values of a graph. There are no atomics, so results repeat bit for bit.
//
// Each of the `outputs` takes `steps` loads. The steps are cut into `splits` stretches of `span`,
// each for another work-group, and `lanes` work-items of that group share the stretch. With several
// splits the kernel writes states to `partials`. Its form `of_states` then merges those.
//
// The outer axes are all reduced and the inner ones kept, or the other way round. The last axis is
// the innermost.

#define WIDTH ${width}
#define DEPTH ${depth}
// A work-item keeps TOTALS states. Each round gives it COUNT parts for each of them.
#if ${reduces_last}
// An output is one result, and a step is a pack of its elements.
#define TOTALS 1
#define COUNT (DEPTH * WIDTH)
#define PART(parts, u, v) parts[0][u * WIDTH + v]
#else
// An output is a pack of results, and a step is one element of each.
#define TOTALS WIDTH
#define COUNT DEPTH
#define PART(parts, u, v) parts[v][u]
#endif
#define EACH_TOTAL(a) UNROLL for (int a = 0; a < TOTALS; ++a)

// A state has a field for each of the reductions that share this pass.
typedef struct {
#for ${reductions}
  ${state} ${field};
#endfor
} State;

FUNCTION State START() {
  State a;
#for ${reductions}
  a.${field} = ${start}();
#endfor
  return a;
}

FUNCTION State MERGE(State a, State b) {
#for ${reductions}
  a.${field} = ${merge}(a.${field}, b.${field});
#endfor
  return a;
}

// Merges the parts pairwise, and then into `runs`.
#define MERGE_PARTS(runs, parts) EACH_TOTAL(a) { \
  UNROLL for (int gap = 1; gap < COUNT; gap *= 2) { \
    UNROLL for (int i = 0; i < COUNT; i += 2 * gap) { \
      parts[a][i] = MERGE(parts[a][i], parts[a][i + gap]); \
    } \
  } \
  runs[a] = MERGE(runs[a], parts[a][0]); \
}

KERNEL(GROUP_SIZE) hetra_kernel(
#for ${reductions}
    GLOBAL ${result_type}* results${number}, ${real_type} divisor${number},
#endfor
    GLOBAL u8* partials, idx outputs, idx steps, idx span, DIVISOR(splits), idx lanes,
    idx outputs_per_group, idx lane_shift, idx output_shift,
#if !${of_states}
    ${operands}, idx columns,
#if ${has_inner_rows}
    DIVISOR(packs_per_row),
#endif
    ${extents},
#endif
    ${first_group}) {
  LOCAL State lane_totals[TOTALS][GROUP_SIZE];
  const idx id = (idx)LOCAL_ID;
  const idx lane = id >> lane_shift & (lanes - 1);
  idx group = (idx)GROUP_ID;
  UNRAVEL(split, group, splits);
  const idx output = group * outputs_per_group + (id >> output_shift & (outputs_per_group - 1));
  const idx begin = split * span;
  const idx end = output < outputs ? begin + min(span, steps - begin) : begin;

  // Find each operand's offset for this output, and the results that the output stands for.
#if !${of_states}
  idx kept_index = min(output, outputs - 1);
  ${zero_offsets(offset = base)}
#if ${reduces_last}
  ${advance_outer(offset = base, index = kept_index)}
#elif ${has_inner_rows}
  UNRAVEL(pack, kept_index, packs_per_row);
  const idx column = pack * WIDTH, first_result = kept_index * columns + column;
  ${advance_inner(offset = base, index = kept_index)}
#else
  const idx column = kept_index * WIDTH, first_result = column;
#endif
#endif
#if ${reduces_last}
  const idx first_result = output, result_count = 1;
#else
  const idx result_count = columns - column;
#endif

  // Each round goes into `runs`, and every 16 rounds those go into `totals`. This keeps a sum's
  // rounding error that of a pairwise one.
  State totals[TOTALS];
  EACH_TOTAL(a) totals[a] = START();
  for (idx next = begin + lane; next < end;) {
    State runs[TOTALS];
    EACH_TOTAL(a) runs[a] = START();
    for (int rounds = 0; rounds < 16 && next < end; ++rounds, next += lanes * DEPTH) {
      State parts[TOTALS][COUNT];
#if ${of_states}
      idx left_in_row[DEPTH];
      const bool is_whole = false;
      UNROLL for (int u = 0; u < DEPTH; ++u) {
        left_in_row[u] = 1;
        parts[0][u] = ((GLOBAL State*)partials)[output * steps + min(next + u * lanes, end - 1)];
      }
#else
      ${declare_inputs(depth = DEPTH)}
      idx positions[DEPTH];  // Among the elements that are reduced, as argmax needs them.
#if ${reduces_last}
      idx left_in_row[DEPTH];
#endif
      bool is_whole = next + (DEPTH - 1) * lanes < end;
      UNROLL for (int u = 0; u < DEPTH; ++u) {
        // A step beyond the end reads the last one again.
        idx index = min(next + u * lanes, end - 1);
        ${copy_offsets(offset, from = base)}
#if ${reduces_last}
#if ${has_inner_rows}
        UNRAVEL(pack, index, packs_per_row);
        const idx column = pack * WIDTH, position = index * columns + column;
        ${advance_inner(offset, index)}
#else
        const idx column = index * WIDTH, position = column;
#endif
        positions[u] = position;
        left_in_row[u] = columns - column;
#if ${is_packed}
        is_whole &= left_in_row[u] >= WIDTH;
#endif
#else
        positions[u] = index;
        ${advance_outer(offset, index)}
#endif
        ${load(u, offset, column, columns)}
      }
      UNROLL for (int u = 0; u < DEPTH; ++u) {
        UNROLL for (int v = 0; v < WIDTH; ++v) {
          ${compute(u, v)}
#for ${reductions}
#if ${reduces_last}
          PART(parts, u, v).${field} = ${lift}(${input}, positions[u] + v);
#else
          PART(parts, u, v).${field} = ${lift}(${input}, positions[u]);
#endif
#endfor
        }
      }
#endif
      if (is_whole) {
        MERGE_PARTS(runs, parts);
      } else {
        // What lies beyond the stretch or the row must not count.
        UNROLL for (int u = 0; u < DEPTH; ++u) {
          UNROLL for (int v = 0; v < WIDTH; ++v) {
#if ${reduces_last}
            if (!(next + u * lanes < end && v < left_in_row[u])) PART(parts, u, v) = START();
#else
            if (!(next + u * lanes < end)) PART(parts, u, v) = START();
#endif
          }
        }
        MERGE_PARTS(runs, parts);
      }
    }
    EACH_TOTAL(a) totals[a] = MERGE(totals[a], runs[a]);
  }

  // Merge the lanes' totals in a tree, into the first lane.
  for (idx gap = lanes >> 1; gap > 0; gap >>= 1) {
    if (lane >= gap && lane < 2 * gap) {
      EACH_TOTAL(a) lane_totals[a][id] = totals[a];
    }
    BARRIER();
    if (lane < gap) {
      EACH_TOTAL(a) totals[a] = MERGE(totals[a], lane_totals[a][id + (gap << lane_shift)]);
    }
  }

  if (lane == 0 && output < outputs) {
    EACH_TOTAL(a) if (a < result_count) {
      if (splits == 1) {
#for ${reductions}
        results${number}[first_result + a] = ${finish}(totals[a].${field}, divisor${number});
#endfor
      } else {
        ((GLOBAL State*)partials)[(first_result + a) * splits + split] = totals[a];
      }
    }
  }
}
