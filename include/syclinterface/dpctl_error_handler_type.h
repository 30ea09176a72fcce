#pragma once

/// \file
/// The callback through which a queue or a context reports failed work.

/// Called with a nonzero code when a wait finds that queued work has failed.
typedef void error_handler_callback(int err_code);
