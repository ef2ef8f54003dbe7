gridworks_library(payments_rules
  SOURCES day.cc money.cc order.cc payment.cc search.cc
  PUBLIC payments_proto platform_base
  PRIVATE PkgConfig::regex)

# Turns each `"USD": 2` of currencies.json into `{"USD", 2}`.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS currencies.json)
file(READ currencies.json table)
string(REGEX REPLACE "[{}]" "" table "${table}")
string(REGEX REPLACE "(\"[A-Z]+\"): ([0-9])" "{\\1, \\2}" table "${table}")
file(CONFIGURE OUTPUT currencies.inc CONTENT "${table}")
target_include_directories(payments_rules PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
