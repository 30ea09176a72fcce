// How each kind of reducer state lies in `States`, once for each of Highway's targets.

#if defined(HETRA_STATES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef HETRA_STATES_INL
#undef HETRA_STATES_INL
#else
#define HETRA_STATES_INL
#endif

#include "engine/host/bodies-inl.hpp"
#include "engine/host/loops.hpp"

HWY_BEFORE_NAMESPACE();
namespace hetra::engine::host::HWY_NAMESPACE {

/// Reads and writes states of one type in `States`.
template <class T>
struct Fields {
  HWY_INLINE explicit Fields(States at) : values(reinterpret_cast<T*>(at.data) + at.first) {}
  HWY_INLINE T get(i64 i) const { return values[i]; }
  HWY_INLINE void set(i64 i, T state) const { values[i] = state; }
  T* values;
};

template <class T>
struct Fields<Ranked<T>> {
  HWY_INLINE explicit Fields(States at)
      : positions(at), values({at.data + at.capacity * sizeof(i64), at.capacity, at.first}) {}
  HWY_INLINE Ranked<T> get(i64 i) const { return {values.get(i), positions.get(i)}; }
  HWY_INLINE void set(i64 i, Ranked<T> state) const {
    values.set(i, state.value);
    positions.set(i, state.position);
  }
  Fields<i64> positions;
  Fields<T> values;
};

template <class T>
struct Fields<Moments<T>> {
  HWY_INLINE explicit Fields(States at)
      : counts(at), means(at + at.capacity), squares(at + 2 * at.capacity) {}
  HWY_INLINE Moments<T> get(i64 i) const { return {counts.get(i), means.get(i), squares.get(i)}; }
  HWY_INLINE void set(i64 i, Moments<T> state) const {
    counts.set(i, state.count);
    means.set(i, state.mean);
    squares.set(i, state.squares);
  }
  Fields<T> counts;
  Fields<T> means;
  Fields<T> squares;
};

template <class T>
struct Fields<Scaled<T>> {
  HWY_INLINE explicit Fields(States at)
      : values(at), exponents({at.data + at.capacity * sizeof(T), at.capacity, at.first}) {}
  HWY_INLINE Scaled<T> get(i64 i) const { return {values.get(i), exponents.get(i)}; }
  HWY_INLINE void set(i64 i, Scaled<T> state) const {
    values.set(i, state.value);
    exponents.set(i, state.exponent);
  }

  Fields<T> values;
  Fields<PartOf<T>> exponents;
};

}  // namespace hetra::engine::host::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
