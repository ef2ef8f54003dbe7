gridworks_library(dev_github
  SOURCES memberships.cc name_page.cc stand_in.cc
  PUBLIC gateway_http platform_auth)

gridworks_program(gridworks-dev-github SOURCES main.cc LINK dev_github)
