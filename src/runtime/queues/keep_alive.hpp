#pragma once

namespace hetra::runtime {

/// Lets go of what `Queue::keep_alive` holds for events that have completed. That may run a user's
/// code, so the caller holds no lock.
void release_kept_objects();

}  // namespace hetra::runtime
