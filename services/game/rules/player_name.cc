#include "services/game/rules/player_name.h"

#include <array>

#include "absl/strings/str_cat.h"
#include "services/platform/base/key_ring.h"

namespace gridworks::game {
namespace {

constexpr std::array kTraits = {
    "Amber",  "Bold",   "Brave", "Breezy", "Bright", "Calm",   "Clever", "Coral",
    "Daring", "Eager",  "Fleet", "Gentle", "Golden", "Hardy",  "Jolly",  "Keen",
    "Lively", "Lucky",  "Merry", "Misty",  "Nimble", "Plucky", "Quiet",  "Roving",
    "Salty",  "Silver", "Snowy", "Steady", "Sunny",  "Swift",  "Tidal",  "Wise"};

constexpr std::array kAnimals = {
    "Albatross", "Beluga",   "Crab",    "Curlew",  "Dolphin", "Eider",   "Gannet",   "Gull",
    "Heron",     "Krill",    "Lobster", "Manatee", "Manta",   "Marlin",  "Narwhal",  "Nautilus",
    "Octopus",   "Orca",     "Osprey",  "Otter",   "Pelican", "Penguin", "Petrel",   "Puffin",
    "Salmon",    "Seahorse", "Seal",    "Squid",   "Tern",    "Turtle",  "Starfish", "Walrus"};

}  // namespace

std::string PlayerName(const auth::Caller& caller) {
  if (!caller.login.empty()) return caller.login;
  const std::string digest = Digest(caller.owner.id());
  const auto pick = [&](const auto& words, size_t from) {
    size_t number = 0;
    for (const char c : digest.substr(from, 8)) number = number * 31 + c;
    return words[number % words.size()];
  };
  return absl::StrCat(pick(kTraits, 0), " ", pick(kAnimals, 8));
}

}  // namespace gridworks::game
