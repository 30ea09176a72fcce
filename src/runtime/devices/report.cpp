#include "hetra/report.hpp"

#include "base/text.hpp"

namespace hetra {
namespace {

/// Lines of a label and a value, with the values in a column.
class Table {
 public:
  Table(std::size_t indent, std::size_t width) : indent_(indent), width_(width) {}

  template <class Value>
  Table& row(std::string_view label, const Value& value) {
    append(text_, std::string(indent_, ' '), label, std::string(width_ - label.size(), ' '), value,
           '\n');
    return *this;
  }
  const std::string& text() const { return text_; }

 private:
  std::size_t indent_;
  std::size_t width_;
  std::string text_;
};

}  // namespace

std::string describe(Device device) {
  const DeviceInfo& info = device.info();
  return Table(4, 16)
      .row("Name", info.name)
      .row("Driver version", info.driver_version)
      .row("Vendor", info.vendor)
      .row(device.parent() ? "Sub-device" : "Filter string", device)
      .text();
}

std::string describe(Platform platform, int verbosity) {
  const PlatformInfo& info = platform.info();
  if (verbosity <= 0) return cat(info.name, " ", info.version, "\n");
  const std::vector<Device> devices = platform.devices();
  std::string text = Table(4, 12)
                         .row("Name", info.name)
                         .row("Version", info.version)
                         .row("Vendor", info.vendor)
                         .row("Backend", info.backend)
                         .row("Num Devices", devices.size())
                         .text();
  for (std::size_t i = 0; verbosity > 1 && i < devices.size(); ++i) {
    append(text, "      # ", i, "\n",
           Table(8, 20)
               .row("Name", devices[i].info().name)
               .row("Version", devices[i].info().driver_version)
               .row("Filter string", devices[i])
               .text());
  }
  return text;
}

}  // namespace hetra
