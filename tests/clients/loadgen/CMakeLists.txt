gridworks_test(loadgen_test SOURCES checks_test.cc LINK loadgen_checks)
