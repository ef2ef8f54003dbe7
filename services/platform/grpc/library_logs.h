#pragma once

namespace gridworks::rpc {

// Sends what gRPC and Protobuf have to say to our log. Call it once.
void CaptureLibraryLogs();

}  // namespace gridworks::rpc
