// Runs a list of steps, each a map or a reduction, with a barrier after each. A list of one map may
// be spread over many work-groups; any other list is for one cluster, which on most devices is one
// work-group.
//
// bytecode.hpp describes the words of a step. The list is copied to the start of `memory`, and the
// work-items' registers and the table of bases follow it. An operand is an index into `memory`: of
// a constant in the list, or of the first work-item's copy of a register.

#define CAPACITY ${capacity}
#define REGISTERS_END ${registers_end}
#define VALUE_WORDS ${value_words}
// So many loads are in flight together.
#define DEPTH 4
#define EACH_WORD(w) UNROLL for (int w = 0; w < VALUE_WORDS; ++w)

typedef struct { u64 words[CAPACITY]; } List;

typedef union {
  u64 words[VALUE_WORDS];
  Bool as_Bool;
  i64 as_i64;
#for ${types}
  ${type} as_${type};
#endfor
} Value;

#define U16(word, i) ((u32)((word) >> 16 * (i)) & 0xffff)
#define U32(word, i) ((u32)((word) >> 32 * (i)))
#define I32(word, i) ((i32)U32(word, i))

// A work-item's place in the list's current step.
typedef struct {
  LOCAL_POINTER u64* memory;
  u32 registers;  // From the first work-item's registers to its own.
  bool is_wide;   // Whether each register has two words.
  u32 rank;
  i32 at[5];      // The coordinates of its element, from the last axis back.
} Place;

FUNCTION Value fetch(Place place, u32 operand) {
  Value value;
  if (operand >= CAPACITY) operand += place.registers;
  EACH_WORD(w) value.words[w] = place.memory[operand + w];
  return value;
}

FUNCTION void keep(Place place, u32 target, Value value) {
  target += place.registers;
  EACH_WORD(w) if (w == 0 || place.is_wide) place.memory[target + w] = value.words[w];
}

// Where the stream with this record starts.
FUNCTION u64 start_of(Place place, u32 record) {
#if ${has_bases}
  return place.memory[record] + place.memory[REGISTERS_END + U16(place.memory[record + 1], 3)];
#else
  return place.memory[record];
#endif
}

FUNCTION u64 address_of(Place place, u32 record) {
  i32 offset = place.at[0] * I32(place.memory[record + 1], 0);
  UNROLL for (int pair = 0; pair < 2; ++pair) {
    if (place.rank <= 2 * pair + 1) break;
    const u64 strides = place.memory[record + 2 + pair];
    offset += place.at[2 * pair + 1] * I32(strides, 0) + place.at[2 * pair + 2] * I32(strides, 1);
  }
  return start_of(place, record) + (i64)offset;
}

// Reading the aligned words around an element serves every type, with no branch. They never leave
// its allocation. `moved_down` then moves the element to the start.
FUNCTION Value words_around(u64 address) {
  Value value;
  EACH_WORD(w) value.words[w] = *(GLOBAL u64*)((address & ~(u64)7) | 8 * w);
  return value;
}

FUNCTION Value moved_down(Value value, u64 address) {
  value.words[0] >>= 8 * ((u32)address & 7);
  return value;
}

FUNCTION void store(u64 address, Value value, u32 size) {
  if (size >= 8) {
    EACH_WORD(w) if (w == 0 || size > 8) ((GLOBAL u64*)address)[w] = value.words[w];
  } else if (size == 4) {
    *(GLOBAL u32*)address = (u32)value.words[0];
  } else if (size == 2) {
    *(GLOBAL u16*)address = (u16)value.words[0];
  } else {
    *(GLOBAL u8*)address = (u8)value.words[0];
  }
}

FUNCTION void execute(Place place, u64 instruction) {
  const u32 opcode = U16(instruction, 0), target = U16(instruction, 1);
  const Value a = fetch(place, U16(instruction, 2)), b = fetch(place, U16(instruction, 3));
  Value result;
  EACH_WORD(w) result.words[w] = 0;
  // Branches take most of an instruction's time, so the commonest ones share the first.
#for ${reals}
  if (opcode - ${add_code} < 3) {
    const ${type} x = a.as_${type}, y = b.as_${type};
    const ${type} sum = ${add}(x, y), difference = ${subtract}(x, y), product = ${multiply}(x, y);
    const u32 which = opcode - ${add_code};
    result.as_${type} = which == 0 ? sum : which == 1 ? difference : product;
  } else
#endfor
  if (opcode < ${store}) {
    switch (opcode) {
#for ${computations}
      case ${opcode}: {
        const ${input_type} t0 = a.as_${input_type}, t1 = b.as_${input_type};
        ${compute}
        result.as_${result_type} = t2;
      } break;
#endfor
    }
  } else if (opcode < ${position}) {
    store(address_of(place, target), a, opcode & 31);
    return;
  } else if (opcode >= ${select}) {
    const bool is_true = fetch(place, opcode - ${select}).as_Bool;
    EACH_WORD(w) result.words[w] = is_true ? a.words[w] : b.words[w];
  } else if (opcode < ${gather}) {
    result.words[0] = address_of(place, U16(instruction, 2));
  } else if (opcode < ${scatter}) {
    const u64 address = start_of(place, U16(instruction, 3)) + a.words[0] * (opcode & 31);
    result = moved_down(words_around(address), address);
  } else {
    const u64 address = start_of(place, target) + a.words[0] * (opcode & 31);
    if (a.as_i64 >= -${max_reach}) store(address, b, opcode & 31);
    return;
  }
  keep(place, target, result);
}

// Takes the element with this flat index through the step that starts at the word `step`.
FUNCTION void evaluate(Place place, u32 step, u64 sections, u32 index) {
  UNROLL for (int axis = 0; axis < 5; ++axis) place.at[axis] = 0;
  UNROLL for (int axis = 0; axis < 4; ++axis) {
    if (axis + 1 >= place.rank) break;
    const u64 divisor = place.memory[step + 3 + axis];
    const u32 rest = (MUL_HI(index, U32(divisor, 1)) + index) >> (U32(divisor, 0) & 31);
    place.at[axis] = index - rest * (U32(divisor, 0) >> 5);
    index = rest;
  }
  UNROLL for (int axis = 0; axis < 5; ++axis) if (axis + 1 == place.rank) place.at[axis] = index;

  const u32 record_words = 2 + place.rank / 2, loads_end = U16(sections, 1);
  for (u32 first = U16(sections, 0); first < loads_end; first += DEPTH * record_words) {
    u64 addresses[DEPTH];
    Value values[DEPTH];
    UNROLL for (int u = 0; u < DEPTH; ++u) {
      if (first + u * record_words >= loads_end) break;
      addresses[u] = address_of(place, first + u * record_words);
      values[u] = words_around(addresses[u]);
    }
    UNROLL for (int u = 0; u < DEPTH; ++u) {
      if (first + u * record_words >= loads_end) break;
      const u32 target = U16(place.memory[first + u * record_words + 1], 2);
      keep(place, target, moved_down(values[u], addresses[u]));
    }
  }

  // Each instruction is fetched while the one before runs.
  u64 next = place.memory[U16(sections, 2)];
  for (u32 at = U16(sections, 2); at < U16(sections, 3); ++at) {
    const u64 instruction = next;
    next = place.memory[at + 1];
    execute(place, instruction);
  }
}

// Reducers with the same states and bodies share their cases. Intel's compiler copies a union as if
// it were its first largest member, and drops what lies in that one's padding. `words` has none.
typedef union {
#for ${states}
  ${state} of${number};
#endfor
} AnyState;
typedef union {
  u64 words[(sizeof(AnyState) + 7) / 8];
#for ${states}
  ${state} of${number};
#endfor
} State;

FUNCTION State START(u32 reducer) {
  State state;
  switch (reducer) {
#for ${states}
    ${labels} state.of${number} = ${start}(); break;
#endfor
  }
  return state;
}

FUNCTION State LIFT(u32 reducer, Value value, i64 position) {
  State state;
  switch (reducer) {
#for ${states}
    ${labels} state.of${number} = ${lift}(value.as_${type}, position); break;
#endfor
  }
  return state;
}

FUNCTION State MERGE(u32 reducer, State a, State b) {
  switch (reducer) {
#for ${states}
    ${labels} a.of${number} = ${merge}(a.of${number}, b.of${number}); break;
#endfor
  }
  return a;
}

FUNCTION Value FINISH(u32 reducer, State state, Value divisor) {
  Value result;
  EACH_WORD(w) result.words[w] = 0;
  switch (reducer) {
#for ${reducers}
    case ${opcode}:
      result.as_${result_type} = ${finish}(state.of${number}, divisor.as_${real_type});
      break;
#endfor
  }
  return result;
}

#if ${has_cluster}
#define IN_CLUSTERS __cluster_dims__(${cluster_size}, 1, 1)
#define CLUSTER_BARRIER() \
  asm volatile("barrier.cluster.arrive; barrier.cluster.wait;" ::: "memory")
#else
#define IN_CLUSTERS
#define CLUSTER_BARRIER()
#endif

KERNEL(GROUP_SIZE) IN_CLUSTERS hetra_kernel(
#for ${bases}
    GLOBAL u8* base${number},
#endfor
    List list, idx words, ${first_group}) {
  LOCAL u64 memory[${memory_words}] ALIGNED(16);
  const u32 id = LOCAL_ID;
  UNROLL for (u32 i = 0; i < CAPACITY; i += GROUP_SIZE) {
    if (i + id < words) memory[i + id] = list.words[i + id];
  }
#if ${has_bases}
  if (id == 0) {
    memory[REGISTERS_END] = 0;
#for ${bases}
    memory[REGISTERS_END + ${number}] = (u64)base${number};
#endfor
  }
#endif
  BARRIER();

  for (u32 step = 0; step < words;) {
    const u64 range = memory[step], sections = memory[step + 1], form = memory[step + 2];
    const u32 items = U16(form, 0), reducer = U16(form, 3);
    Place place;
    place.memory = memory;
    place.rank = U16(form, 1) & ~${cluster_barrier};
    place.is_wide = VALUE_WORDS > 1 && U16(form, 2) > 1;
    place.registers = place.is_wide ? 2 * id : id;

    // This work-item takes the elements `first`, `first + stride` and so on. Their flat indices are
    // `origin + element * pitch`.
    u32 first = (u32)GROUP_ID * items + id, origin = 0, pitch = 1;
    const u32 length = U32(range, 0), stride = U32(range, 1);
    bool has_work = id < items;

    // `stride` lanes share a result. Their ids differ in the bits from `least_gap` to `gap`.
    const u32 details = step + 2 + place.rank;
    u32 least_gap = 1, gap = 0, result = 0;
    u64 layout = 0;
    State total = START(reducer);
    if (reducer != 0) {
      layout = memory[details];
      first = id >> U16(layout, 0) & (stride - 1);
      result = (id & ~((stride - 1) << U16(layout, 0))) >> U16(layout, 1);
      result += (u32)GROUP_ID * U16(memory[details + 3], 2);
      origin = result * U32(memory[details + 1], 0);
      pitch = U32(memory[details + 1], 1);
      has_work = has_work && result < U16(layout, 2);
      least_gap = 1 << U16(layout, 0);
      gap = least_gap * stride / 2;
    }

    for (u32 element = has_work ? first : length; element < length; element += stride) {
      evaluate(place, step, sections, origin + element * pitch);
      if (reducer != 0) {
        total = MERGE(reducer, total, LIFT(reducer, fetch(place, U16(layout, 3)), element));
      }
    }
    step = U16(sections, 3);

    // Merge the lanes' totals in a tree, into the first lane. They pass through the end of the
    // registers' memory, and then within a warp. The last turn's barrier also ends the step: with a
    // second one, PoCL takes several times as long to compile.
    LOCAL_POINTER State* const mine = (LOCAL_POINTER State*)(memory + REGISTERS_END) - 1 - id;
    const u32 place_in_tree = first * least_gap;
    for (;; gap >>= 1) {
      const bool is_last = gap < least_gap || gap < WARP;
      if (!is_last) {
        if (id < items && place_in_tree >= gap && place_in_tree < 2 * gap) *mine = total;
      } else if (reducer != 0) {
        for (; WARP > 1 && gap >= least_gap; gap >>= 1) {
          total = MERGE(reducer, total, shuffled(total, gap));
        }
        if (has_work && first == 0) {
          const u32 size = U32(memory[details + 3], 0);
          store(start_of(place, details + 2) + result * size,
                FINISH(reducer, total, fetch(place, details + 4)), size);
        }
      }
      FULL_BARRIER();
      if (is_last) break;
      if (id < items && place_in_tree < gap) total = MERGE(reducer, total, *(mine - gap));
    }
    if (U16(form, 1) & ${cluster_barrier}) CLUSTER_BARRIER();
  }
}
