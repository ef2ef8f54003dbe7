gridworks_test(payments_test
  SOURCES rules/money_test.cc rules/payment_test.cc rules/search_test.cc
  LINK payments_rules)

gridworks_test(payments_database_test DATABASE
  SOURCES adapter/payment_service_test.cc store/payment_store_test.cc
  LINK payments_adapter)
