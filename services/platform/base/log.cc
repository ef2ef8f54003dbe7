#include "services/platform/base/log.h"

#include <spdlog/async.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include <nlohmann/json.hpp>
#include <string>
#include <thread>

namespace gridworks {
namespace {

// spdlog escapes nothing, so it supplies the braces and the fields that need no escaping.
constexpr const char* kPattern =
    R"({"time":"%Y-%m-%dT%H:%M:%S.%eZ","level":"%l","program":"%n",%v})";

// Lines that wait for the writer's thread. Past this the oldest is dropped.
constexpr size_t kMaxWaitingLines = 8192;

struct ToJson {
  nlohmann::ordered_json operator()(absl::string_view text) const { return std::string(text); }
  nlohmann::ordered_json operator()(int64_t number) const { return number; }
  nlohmann::ordered_json operator()(double number) const { return number; }
};

void Log(spdlog::level::level_enum level, absl::string_view message, LogFields fields) {
  if (!spdlog::should_log(level)) return;
  nlohmann::ordered_json object = {{"message", std::string(message)}};
  for (const LogField& field : fields) {
    nlohmann::ordered_json value = std::visit(ToJson(), field.value);
    if (value != "") object[std::string(field.name)] = std::move(value);
  }
  const std::string text = object.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  spdlog::log(level, text.substr(1, text.size() - 2));
}

}  // namespace

void StartLogging(absl::string_view program, absl::string_view level) {
  spdlog::init_thread_pool(kMaxWaitingLines, /*thread_count=*/1);
  spdlog::set_default_logger(
      spdlog::create_async_nb<spdlog::sinks::stderr_sink_mt>(std::string(program)));
  spdlog::set_pattern(kPattern, spdlog::pattern_time_type::utc);
  spdlog::set_level(spdlog::level::from_str(std::string(level)));
}

uint64_t DroppedLogLines() {
  const auto writer = spdlog::thread_pool();
  return writer == nullptr ? 0 : writer->overrun_counter();
}

bool FlushLogs() {
  const auto writer = spdlog::thread_pool();
  if (writer == nullptr) return true;
  // The request to flush leaves the queue only once the line before it has been written.
  spdlog::default_logger()->flush();
  for (int ms = 0; ms < 1000 && writer->queue_size() > 0; ++ms) {
    std::this_thread::sleep_for(std::chrono::milliseconds(1));
  }
  return writer->queue_size() == 0;
}

void LogDebug(absl::string_view message, LogFields fields) {
  Log(spdlog::level::debug, message, fields);
}

void LogInfo(absl::string_view message, LogFields fields) {
  Log(spdlog::level::info, message, fields);
}

void LogWarning(absl::string_view message, LogFields fields) {
  Log(spdlog::level::warn, message, fields);
}

void LogError(absl::string_view message, LogFields fields) {
  Log(spdlog::level::err, message, fields);
}

}  // namespace gridworks
