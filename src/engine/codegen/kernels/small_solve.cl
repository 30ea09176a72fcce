// One routine of expr/bodies/matrices.inc on a stack of small matrices.
//
// A group copies MATRICES of them to tableaus in local memory, a team of its work-items solves
// each, and the group copies the results out. The last group repeats the last matrix to fill up.

typedef ${type} T;
#define TEAM ${team}
#define MATRICES (GROUP_SIZE / TEAM)

KERNEL(GROUP_SIZE) hetra_kernel(
#for ${inputs}
    GLOBAL T* input${i}, idx batch_stride${i}, idx row_stride${i}, idx column_stride${i},
    idx input_offset${i}, DIVISOR(input_rows${i}), DIVISOR(input_columns${i}),
#endfor
#for ${results}
    GLOBAL T* result${i}, idx row_step${i}, idx column_step${i},
    idx result_offset${i}, DIVISOR(result_rows${i}), DIVISOR(result_columns${i}),
#endfor
#if ${can_fail}
    GLOBAL i32* failed,
#endif
    idx batch, idx extra, idx height, idx pitch, idx size, ${first_group}) {
  LOCAL T tableaus[${capacity}];
  LOCAL int vote;
  const idx first = (idx)GROUP_ID * MATRICES;
  const idx count = batch - first < MATRICES ? batch - first : MATRICES;

#for ${inputs}
  for (idx at = (idx)LOCAL_ID; at < MATRICES * input_rows${i} * input_columns${i}; at += GROUP_SIZE) {
    idx matrix = at;
    UNRAVEL(column, matrix, input_columns${i});
    UNRAVEL(row, matrix, input_rows${i});
    tableaus[matrix * size + input_offset${i} + column * pitch + row] =
        input${i}[(first + (matrix < count ? matrix : count - 1)) * batch_stride${i} +
                  row * row_stride${i} + column * column_stride${i}];
  }
#endfor
  BARRIER();

  const ${tableau} tableau = {
      tableaus + (int)LOCAL_ID / TEAM * size, (int)input_rows0, (int)input_columns0, (int)extra,
      (int)height, (int)pitch, (int)LOCAL_ID % TEAM, TEAM, ${in_step}, &vote};
#if ${can_fail}
  if (!${routine}(tableau)) *failed = 1;
#else
  ${routine}(tableau);
#endif
  BARRIER();

#for ${results}
  for (idx at = (idx)LOCAL_ID; at < count * result_rows${i} * result_columns${i}; at += GROUP_SIZE) {
    idx matrix = at;
    UNRAVEL(column, matrix, result_columns${i});
    UNRAVEL(row, matrix, result_rows${i});
    result${i}[first * result_rows${i} * result_columns${i} + at] =
        tableaus[matrix * size + result_offset${i} + row * row_step${i} + column * column_step${i}];
  }
#endfor
}
