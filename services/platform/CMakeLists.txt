add_subdirectory(base)
add_subdirectory(auth)
add_subdirectory(loop)
