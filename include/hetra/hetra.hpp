#pragma once

// The whole C++ interface.

#include "hetra/array.hpp"
#include "hetra/context.hpp"
#include "hetra/creation.hpp"
#include "hetra/data_types.hpp"
#include "hetra/device.hpp"
#include "hetra/elementwise.hpp"
#include "hetra/error.hpp"
#include "hetra/event.hpp"
#include "hetra/indexing.hpp"
#include "hetra/manipulation.hpp"
#include "hetra/memory.hpp"
#include "hetra/placement.hpp"
#include "hetra/queue.hpp"
#include "hetra/reductions.hpp"
