# The web client, and what `cmake --install` and CPack make of the build. The programs find each
# other and the web client relative to themselves, so an installed tree can be moved anywhere.

set(web_build "${PROJECT_SOURCE_DIR}/build/web")
add_custom_target(web ALL
  COMMAND "${PROJECT_SOURCE_DIR}/deploy/local/web.sh"
  COMMENT "Bringing the web client up to date"
  VERBATIM)
file(MAKE_DIRECTORY "${PROJECT_BINARY_DIR}/share/gridworks")
file(CREATE_LINK "${web_build}" "${PROJECT_BINARY_DIR}/share/gridworks/web" SYMBOLIC)

install(DIRECTORY "${web_build}/" DESTINATION share/gridworks/web)
install(FILES .env-example DESTINATION share/doc/gridworks RENAME env-example)
install(FILES README.md DESTINATION share/doc/gridworks)
install(DIRECTORY docs DESTINATION share/doc/gridworks)

set(CPACK_GENERATOR DEB)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "Gridworks")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "Live grids, payments and games on C++ microservices")
set(CPACK_PACKAGE_DESCRIPTION
  "Run `gridworks up` to start the services, the web client and a private database.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION web)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS "postgresql, ca-certificates")
include(CPack)
