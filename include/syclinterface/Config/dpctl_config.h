#pragma once

/// \file
/// Macros by which a program can tell what it is built against.

/// These headers are hetra's, whose handles are not SYCL objects.
#define DPCTL_IS_HETRA 1
/// The functions of dpctl_sycl_ipc_memory_interface.h exist.
#define DPCTL_HAS_IPC_MEMORY 1
