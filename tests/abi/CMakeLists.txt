# The rest of check.sh needs full debug information, so CI runs that by itself.
kiln_add_test(abi/exports tests/abi/check.sh exports $<TARGET_FILE:kiln>)
set_tests_properties(abi/exports PROPERTIES LABELS local)
