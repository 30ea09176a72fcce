#include "runtime/lines.hpp"

#include "hetra/profile.hpp"

namespace hetra::python {
namespace {

constinit PyObject* own_folder = nullptr;

}  // namespace

Line Line::current() {
  Line line;
  if (own_folder == nullptr || !holds_gil()) return line;
  for (auto frame = nb::borrow(reinterpret_cast<PyObject*>(PyEval_GetFrame())); frame;) {
    auto* const raw = reinterpret_cast<PyFrameObject*>(frame.ptr());
    PyCodeObject* const code = PyFrame_GetCode(raw);
    nb::object owner = nb::steal(reinterpret_cast<PyObject*>(code));
    if (PyUnicode_Tailmatch(code->co_filename, own_folder, 0, PY_SSIZE_T_MAX, -1) != 1) {
      line.code_ = std::move(owner);
      line.instruction_ = PyFrame_GetLasti(raw);
      break;
    }
    frame = nb::steal(reinterpret_cast<PyObject*>(PyFrame_GetBack(raw)));
  }
  return line;
}

std::string Line::text() const {
  if (!code_) return {};
  auto* const code = reinterpret_cast<PyCodeObject*>(code_.ptr());
  const auto file = nb::steal<nb::bytes>(PyUnicode_EncodeFSDefault(code->co_filename));
  if (!file) PyErr_Clear();
  return std::string(file ? file.c_str() : "?") + ":" +
         std::to_string(PyCode_Addr2Line(code, instruction_));
}

void bind_lines(nb::module_& module) {
  set_line_finder([] { return Line::current().text(); });
  module.def("set_own_folder", [](const nb::str& folder) { own_folder = folder.inc_ref().ptr(); });
}

}  // namespace hetra::python
