#pragma once

#include <type_traits>

#include "services/platform/base/status_macros.h"
#include "services/platform/postgres/connection.h"

namespace gridworks::postgres {

// Runs `body`, which returns a StatusOr, as one transaction that commits unless that is an error.
template <typename Body>
std::invoke_result_t<Body&> Transact(Connection& db, Body body,
                                     Connection::Mode mode = Connection::Mode::kReadWrite) {
  std::invoke_result_t<Body&> result;
  const auto run = [&] {
    result = body();
    return result.status();
  };
  RETURN_IF_ERROR(db.InTransaction(run, mode));
  return result;
}

}  // namespace gridworks::postgres
