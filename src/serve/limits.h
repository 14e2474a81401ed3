// What a client may ask of any transport.
#pragma once

#include "base/limit.h"

namespace warrant::serve {

inline constexpr Limit kRequestSize{"request-size", 4 * kMiB, "bytes", "send less in one call"};
inline constexpr Limit kRequestHeadSize{"request-head-size", 32 * kKiB, "bytes", "send fewer or shorter headers"};
inline constexpr Limit kRequestPause{"request-pause", 5'000, "ms", "send the request without stopping"};
inline constexpr Limit kRequestTime{"request-time", 20'000, "ms", "send the request faster, or send less"};
// Longer than the minute for which proxies keep a connection, so that they are the ones to close it.
inline constexpr Limit kIdleTime{"idle-time", 75'000, "ms", "connect again"};
// Leaves half of the usual 1,024 descriptors to the store and to the calls themselves.
inline constexpr Limit kConnections{"connections", 512, "requests at once", "try again shortly"};
inline constexpr Limit kBatchSize{"batch-size", 100, "messages", "send them in several batches"};
// The official clients drop the connection when a line passes 10 MiB.
inline constexpr Limit kStdioReplySize{"stdio-reply-size", 10 * kMiB - 1, "bytes", "ask for less, or use HTTP"};

}  // namespace warrant::serve
