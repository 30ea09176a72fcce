#pragma once

#include "engine/engine.hpp"
#include "runtime/span.hpp"

namespace hetra::engine {

/// An engine that enters each plan in the running profile, and runs it.
extern const Engine kProfiledEngine;

}  // namespace hetra::engine
