gridworks_test(payments_test
  SOURCES rules/money_test.cc rules/payment_test.cc
  LINK payments_rules)
