#pragma once

/// Called with a nonzero code when a wait finds that queued work has failed.
typedef void error_handler_callback(int err_code);
