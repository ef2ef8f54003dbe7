#include "services/platform/grpc/tls.h"

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "services/platform/base/file.h"
#include "services/platform/base/status_macros.h"

namespace gridworks::rpc {
namespace {

absl::StatusOr<std::string> ReadPem(const Settings& settings, absl::string_view name,
                                    absl::string_view label) {
  auto text = ReadFile(settings.Text(name, ""));
  if (!text.ok()) return BadSetting(name, absl::StrCat("is wrong: ", text.status().message()));
  if (!absl::StrContains(*text, absl::StrCat(label, "-----"))) {
    return BadSetting(name, absl::StrCat("must name a PEM file that holds a ", label));
  }
  return text;
}

}  // namespace

absl::StatusOr<std::optional<Tls>> Tls::FromSettings(const Settings& settings) {
  ASSIGN_OR_RETURN(const bool on,
                   settings.AllOrNone({"TLS_CERT_FILE", "TLS_KEY_FILE", "TLS_CA_FILE"}));
  if (!on) return std::nullopt;
  Tls tls;
  ASSIGN_OR_RETURN(tls.certificate, ReadPem(settings, "TLS_CERT_FILE", "CERTIFICATE"));
  ASSIGN_OR_RETURN(tls.key, ReadPem(settings, "TLS_KEY_FILE", "PRIVATE KEY"));
  ASSIGN_OR_RETURN(tls.authority, ReadPem(settings, "TLS_CA_FILE", "CERTIFICATE"));
  return tls;
}

}  // namespace gridworks::rpc
