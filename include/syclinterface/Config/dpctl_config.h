#pragma once

/// These headers are hetra's, whose handles are not SYCL objects.
#define DPCTL_IS_HETRA 1
#define DPCTL_HAS_IPC_MEMORY 1
