#pragma once

#include "absl/status/statusor.h"
#include "absl/strings/string_view.h"
#include "absl/time/time.h"
#include "services/platform/postgres/connection.h"

// The clock by which matches run: the database's, stopped while no replica is reaching it.

namespace gridworks::game {

inline constexpr absl::Duration kBeatPeriod = absl::Seconds(1);

// SQL over the clock's row: the microseconds of an outage that no beat has yet added to `downtime`.
// Readers count it too, so one that comes before the first beat after a restart is not misled. A
// gap of up to two periods is taken for a late beat.
inline constexpr absl::string_view kOpenOutage = R"sql(
  CASE WHEN statement_timestamp() - beat_time > interval '2 seconds'
       THEN (extract(epoch FROM statement_timestamp() - beat_time) * 1000000)::bigint ELSE 0 END
)sql";

// Notes that the service is up, and ends some matches whose limits have passed. Replicas may do so
// at once.
struct Beat {
  // The outage that this beat ended, if any.
  absl::Duration outage;
  // Until the next beat: less than a period if a limit passes sooner.
  absl::Duration wait = kBeatPeriod;
};
absl::StatusOr<Beat> KeepTime(postgres::Connection& db);

}  // namespace gridworks::game
