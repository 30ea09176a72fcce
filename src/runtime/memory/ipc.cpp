#include "hetra/ipc.hpp"

#include <unistd.h>

#include <cstring>
#include <random>

#include "base/blocking.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "runtime/queues/queue.hpp"

namespace hetra {
namespace {

/// A handle is this, then the driver's own bytes.
struct Header {
  /// Of all that follows it.
  std::uint64_t checksum;
  std::uint64_t process;
  const std::byte* address;
  std::uint64_t offset;
  std::uint64_t size;
};

/// Process ids repeat between containers, and a forked child inherits the random part.
std::uint64_t this_process() {
  static const std::uint64_t random = std::random_device()();
  return random << 32 | static_cast<std::uint32_t>(getpid());
}

std::uint64_t checksum_of(std::string_view handle) {
  return stable_hash(handle.substr(sizeof(Header::checksum)));
}

void check_able(Device device) {
  if (!device.info().has_aspect_ext_oneapi_ipc_memory) {
    fail(Errc::driver, device, " cannot share memory between processes; CUDA devices can");
  }
}

}  // namespace

std::string export_ipc_handle(const Region& region) {
  const Memory& memory = region.memory();
  check_able(memory.device());
  if (memory.kind() != UsmKind::device || !memory.impl().is_pooled()) {
    fail(Errc::type, "only device memory that hetra allocated can be exported; export a copy");
  }
  const Queue queue = memory.queue();
  queue.wait();
  const Header header{0, this_process(), region.data(), region.offset(), region.size()};
  std::string handle(reinterpret_cast<const char*>(&header), sizeof header);
  handle += queue.context().impl().driver().export_memory(memory.data());
  const std::uint64_t checksum = checksum_of(handle);
  std::memcpy(handle.data(), &checksum, sizeof checksum);
  return handle;
}

Region open_ipc_handle(const Queue& queue, std::string_view handle) {
  check_able(queue.device());
  Header header{};
  if (handle.copy(reinterpret_cast<char*>(&header), sizeof header) != sizeof header ||
      header.checksum != checksum_of(handle)) {
    fail(Errc::driver,
         "this is not a whole IPC handle of hetra's; pass the exported bytes as they are");
  }
  // A driver does not map memory into the process that it came from.
  if (header.process == this_process()) {
    const auto region = Region::find(header.address);
    if (!region) fail(Errc::driver, "the exported memory has been freed; keep it alive");
    return region->first(header.size);
  }
  const BlockingScope blocking;
  const auto mapping = queue.context().impl().driver().import_memory(handle.substr(sizeof header));
  return Memory::from_native(queue, UsmKind::device,
                             static_cast<std::byte*>(mapping.get()) + header.offset, header.size,
                             mapping);
}

}  // namespace hetra
