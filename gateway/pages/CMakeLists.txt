gridworks_library(gateway_pages SOURCES pages.cc PUBLIC absl::strings)
