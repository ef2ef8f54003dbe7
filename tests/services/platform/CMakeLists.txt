gridworks_test(platform_test
  SOURCES auth/token_test.cc base/key_ring_test.cc base/settings_test.cc loop/event_loop_test.cc
          postgres/address_test.cc rpc/fields_test.cc rpc/outbox_test.cc
  LINK grid_proto platform_postgres platform_rpc PkgConfig::libpq OpenSSL::Crypto)
